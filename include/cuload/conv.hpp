// Tuned convolutions, and `create_plans`. Some run as matrix products, so this brings gemm.hpp along.
#pragma once

#include "gemm.hpp"

#include "base/enter.inc"

#include "compute/tune/conv_plan.hpp"
#include "compute/tune/many_plans.hpp"

#ifdef CULOAD_DETAIL_BODY
#include "compute/tune/conv_plan_body.hpp"
#include "compute/tune/many_plans_body.hpp"
#endif

#include "base/leave.inc"
