// Tuned matrix products, their host reference, and the Context that they run on.
#pragma once

#include "kernel.hpp"

#include "core/enter.inc"
#include "gemm/plan.hpp"
#include "problem/reference.hpp"

#ifdef CULOAD_DETAIL_BODY
#include "gemm/plan_body.hpp"
#include "plan/plan_handle_body.hpp"
#include "problem/reference_body.hpp"
#endif

#include "core/leave.inc"
