// Your own kernels, compiled when the program runs, and the Context that they run on.
#pragma once

#include "load.hpp"

#include "core/enter.inc"
#include "plan/kernel.hpp"

#ifdef CULOAD_DETAIL_BODY
#include "device/buffer_body.hpp"
#include "plan/context_body.hpp"
#include "plan/kernel_body.hpp"
#endif

#include "core/leave.inc"
