// What convolutions and products have in common: the library that they go to, and the parts of a call that may
// change while its problem stays the same.
#pragma once

#include "../../compute/program/task.hpp"
#include "fate.hpp"

namespace cuload { inline namespace v1 { namespace detail { namespace fast {

/// One open copy of cuDNN or of cuBLAS, in a set with the libraries that go with it. It is never destroyed.
struct Site {
  /// cuDNN or cuBLAS.
  Library library;
  LoadedSet& set;
  const driver::Table& driver;
  /// That of the other library is null.
  const cudnn::Table* cudnn;
  const cublas::Table* cublas;

  /// A call of cuDNN costs the host about eight times one of cuBLAS, and so has more to gain.
  [[nodiscard]] std::int64_t worth_of_call() const { return library == Library::cudnn ? 8 : 1; }
  /// The library that candidates use for such calls.
  [[nodiscard]] Library backend() const { return library == Library::cudnn ? library : Library::cublaslt; }
};

struct Scalars {
  float alpha = 1, beta = 0;

  bool operator==(const Scalars& other) const { return alpha == other.alpha && beta == other.beta; }
};

inline float load_scalar(const void* pointer, Type type = Type::f32) {
  return static_cast<float>(read_number(type, pointer, 0));
}

struct Run {
  Pointers pointers;
  Scalars scalars = {};
  Stream stream = nullptr;
  /// What the program brought for the vendor.
  void* workspace = nullptr;
  std::size_t workspace_bytes = 0;
};

/// Facts hold all else about a call. They are plain integers, and so are compared as bytes.
template <class Facts>
std::string_view bytes_of(const Facts& facts) {
  static_assert(std::has_unique_object_representations_v<Facts>);
  return {reinterpret_cast<const char*>(&facts), sizeof facts};
}

}}}}  // namespace cuload::v1::detail::fast
