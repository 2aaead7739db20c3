// Tuned matrix products, their host reference, and the Context that they run on.
#pragma once

#include "load.hpp"

#include "core/enter.inc"
#include "gemm/plan.hpp"
#include "problem/reference.hpp"

#ifdef CULOAD_DETAIL_BODY
#include "device/context_body.hpp"
#include "gemm/plan_body.hpp"
#include "problem/reference_body.hpp"
#include "tuning/context_create_body.hpp"
#include "tuning/plan_handle_body.hpp"
#endif

#include "core/leave.inc"
