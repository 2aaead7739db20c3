// Rows as the layers of models, and a model's time as the sum over its layers.
#pragma once

#include "results.hpp"

namespace bench {

/// A row named `esrgan_256.2.x69` is a layer that occurs 69 times in the model `esrgan_256`.
struct Layer {
  std::string model;
  int count = 0;
};

/// Unset for a name of any other form.
inline std::optional<Layer> layer_of(const std::string& name) {
  const std::size_t last = name.rfind('.');
  if (last == std::string::npos || last == 0) return std::nullopt;
  const std::size_t first = name.rfind('.', last - 1);
  const std::string times = name.substr(last + 1);
  if (first == std::string::npos || first == 0 || times.size() < 2 || times.size() > 10) return std::nullopt;
  if ((times[0] != 'x' && times[0] != 'X') || times.find_first_not_of("0123456789", 1) != std::string::npos)
    return std::nullopt;
  return Layer{name.substr(0, first), std::stoi(times.substr(1))};
}

/// One row for each model, in the order of their first layers. A contender has a time only if it has one for every
/// layer, and a model with a failed layer has an error.
inline std::vector<RowResult> model_totals(const std::vector<RowResult>& rows) {
  std::vector<RowResult> models;
  for (const RowResult& row : rows) {
    const auto layer = layer_of(row.name);
    if (!layer) continue;
    auto model = std::find_if(models.begin(), models.end(),
                              [&](const RowResult& other) { return other.name == layer->model; });
    if (model == models.end()) {
      model = models.insert(model, RowResult{"model", layer->model});
      model->group = row.group;
      model->floor_us = 0;
      for (const auto& entry : row.entries) model->entries[entry.first].us = 0;
    }
    const auto add = [&](std::optional<double>& sum, std::optional<double> us) {
      sum = sum && us ? std::optional(*sum + layer->count * *us) : std::nullopt;
    };
    add(model->floor_us, row.floor_us);
    for (auto& [name, entry] : model->entries) add(entry.us, row.entry(name).us);
    if (!row.error.empty()) model->fail(row.name);
  }
  return models;
}

}  // namespace bench
