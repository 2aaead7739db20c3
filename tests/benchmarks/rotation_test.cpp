// How many calls the benchmark puts into a CUDA graph.
#include "../../benchmarks/rotation.hpp"

#include <doctest/doctest.h>

TEST_CASE("a graph lasts about as long as was asked, in whole passes through the weights") {
  CHECK(bench::Rotation().calls_per_part(10, 1000) == 100);
  CHECK(bench::Rotation().calls_per_part(0, 1000) == 256);
  CHECK(bench::Rotation().calls_per_part(900, 1000) == 2);
  CHECK(bench::Rotation().calls_per_part(7000, 1000) == 1);
  bench::Rotation rotation(30);
  CHECK(rotation.calls_per_part(10, 1000) == 120);
  CHECK(rotation.parts() == 1);
}

TEST_CASE("a long pass through the weights is cut into the same parts for every contender") {
  bench::Rotation rotation(512);
  CHECK(rotation.calls_per_part(250, 1000) == 8);
  CHECK(rotation.calls_per_part(90, 200) == 8);
  CHECK(rotation.parts() == 64);
}
