// Wheels are taken in the order in which Python would import them.
#include <filesystem>

#include "support/machine.hpp"

using test::Machine;

TEST_CASE_FIXTURE(Machine, "PYTHONPATH comes first, then the environment, the user's packages and the base's") {
  LINUX_ONLY("these paths");
  const auto wheel = [&](const std::string& packages) {
    return test::add_cudart(*this / (packages + "/nvidia/cuda_runtime/lib"), {12, 4});
  };
  const test::Strings in_order = {
      wheel("extra"), wheel("env/lib/python3.12/site-packages"), wheel("home/.local/lib/python3.12/site-packages"),
      wheel("base/local/lib/python3.12/site-packages"), wheel("base/lib/python3.12/site-packages")};
  static_cast<void>(wheel("home/.local/lib/python3.13/site-packages"));
  static_cast<void>(wheel("base/lib/python3.13/site-packages"));
  test::write_file(*this / "env/pyvenv.cfg",
                   "home = " + *this / "base/bin" + "\ninclude-system-site-packages = true\n");
  env = {{"HOME", *this / "home"}, {"VIRTUAL_ENV", *this / "env"}, {"PYTHONPATH", *this / "extra"}};
  const auto taken = [&] { return run({"load", "open=cudart"})["cudart.path"]; };
  for (const std::string& path : in_order) {
    CHECK(taken() == path);
    if (path == in_order[2]) {
      env["PYTHONNOUSERSITE"] = "1";
      CHECK(taken() == in_order[3]);
      env.erase("PYTHONNOUSERSITE");
    }
    std::filesystem::remove(path);
  }
}

TEST_CASE_FIXTURE(Machine, "a plain Python reads the user's packages before its own") {
  LINUX_ONLY("these paths");
  test::add_cudart(*this / "base/lib/python3.12/site-packages/nvidia/cuda_runtime/lib", {12, 4});
  const std::string users =
      test::add_cudart(*this / "home/.local/lib/python3.12/site-packages/nvidia/cuda_runtime/lib", {12, 4});
  test::write_file(*this / "base/bin/python3", "");
  env = {{"HOME", *this / "home"}, {"PATH", *this / "base/bin"}};
  CHECK(run({"load", "open=cudart"})["cudart.path"] == users);
}
