// The public tables, and the driver's and NVRTC's, which only cuload's own bodies include.
#pragma once

// clang-format off
#include <cuload/load.hpp>
#include <cuload/core/enter.inc>
#include <cuload/tables/driver.hpp>
#include <cuload/tables/nvrtc.hpp>
#include <cuload/core/leave.inc>
// clang-format on
