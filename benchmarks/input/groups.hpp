// The built-in models in other layouts and types. Each group is derived from the one list of their layers.
#pragma once

#include <optional>
#include <set>

#include "../models.hpp"
#include "csv.hpp"

namespace bench {

struct Group {
  const char* name;
  /// Unset keeps every row as it is listed.
  std::optional<Dtype> dtype;
  /// Whether it has the models that convolve, in NCHW and with their products, or else the transformers.
  bool convolves;
};

inline constexpr Group model_groups[] = {{"default", std::nullopt, false},
                                         {"nchw_f16", Dtype::f16, true},
                                         {"nchw_tf32", Dtype::tf32, true},
                                         {"nchw_f32", Dtype::f32, true},
                                         {"gemm_f32", Dtype::f32, false}};

/// Those that `names` asks for, each once, in the order that they are first named in.
inline std::vector<Group> groups_named(const std::vector<std::string>& names) {
  std::vector<Group> groups;
  std::set<std::string> taken;
  for (const std::string& name : names) {
    std::string known;
    for (const Group& group : model_groups) {
      known += std::string(group.name) + ", ";
      if ((name == "all" || name == group.name) && taken.insert(group.name).second) groups.push_back(group);
    }
    if (name != "all" && !taken.count(name))
      throw std::runtime_error("--groups names '" + name + "', but must name some of " + known + "or all");
  }
  return groups;
}

/// Appends a group's rows. They are named `GROUP/NAME`, so that its models are summed apart from the others.
inline void add_group(const Group& group, const Workload& models, Workload& to) {
  const auto model_of = [](const Row& row) { return layer_of(row.name).value_or(Layer()).model; };
  std::set<std::string> convolving;
  for (const ConvRow& row : models.conv) convolving.insert(model_of(row));
  const auto add = [&](auto row, auto& rows) {
    if (group.dtype) {
      if ((convolving.count(model_of(row)) != 0) != group.convolves) return;
      row.group = group.name;
      row.name = row.group + "/" + row.name;
      row.dtype = *group.dtype;
      if constexpr (std::is_same_v<decltype(row), ConvRow>) row.nhwc = false;
    }
    rows.push_back(std::move(row));
  };
  for (const GemmRow& row : models.gemm) add(row, to.gemm);
  for (const ConvRow& row : models.conv) add(row, to.conv);
}

}  // namespace bench
