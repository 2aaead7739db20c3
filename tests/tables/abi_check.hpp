// Turns a portable signature into the vendor's types, so that the compiler can hold it against the vendor's header.
#pragma once

#include <cuload/load.hpp>

namespace abi_check {

/// The vendor's type for one of ours. Handles and numbers are their own; the rest are paired by specialising.
template <class Ours>
struct Twin {
  using Type = Ours;
};
template <class Ours>
using Theirs = typename Twin<Ours>::Type;

template <class T>
struct Twin<const T> {
  using Type = const Theirs<T>;
};
template <class T>
struct Twin<cuload::detail::Ptr<T>> {
  using Type = Theirs<T>*;
};

/// A further twin, which holds in one library's functions.
template <class Ours, class Other>
struct Pair {
  template <class T>
  using In =
      std::conditional_t<std::is_same_v<T, Ours>, Other,
                         std::conditional_t<std::is_same_v<T, cuload::detail::Ptr<Ours>>, Other*, Theirs<T>>>;
};
template <class... Pairs>
struct Twins;

template <class Ours, class Pairing>
struct Reading;
template <class R, class... Args, class Pairing>
struct Reading<R(Args...), Pairing> {
  template <class T>
  using In = typename Pairing::template In<T>;
  using Pointer = In<R> (*)(In<Args>...);
  static constexpr bool castless =
      std::is_convertible_v<R, In<R>> && (std::is_convertible_v<In<Args>, Args> && ...);
};

/// `accepts` takes a function, or finds the overload of it, whose type is exactly one reading of `Ours`.
template <class Ours, class Dialect>
struct Signature;
template <class Ours>
struct Signature<Ours, Twins<>> {
  /// Whether the vendor's values go in, and come out, with no cast.
  static constexpr bool castless = Reading<Ours, Pair<void, void>>::castless;
  static std::true_type accepts(typename Reading<Ours, Pair<void, void>>::Pointer);
  static std::false_type accepts(...);
};
template <class Ours, class First, class... Rest>
struct Signature<Ours, Twins<First, Rest...>> : Signature<Ours, Twins<Rest...>> {
  static constexpr bool castless = Reading<Ours, First>::castless;
  // Hides the base's where the two readings are one.
  static std::true_type accepts(typename Reading<Ours, First>::Pointer);
  using Signature<Ours, Twins<Rest...>>::accepts;
};

}  // namespace abi_check
