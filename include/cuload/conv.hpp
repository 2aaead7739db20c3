// Tuned convolutions. Some run as matrix products, so this brings gemm.hpp along.
#pragma once

#include "gemm.hpp"

#include "core/enter.inc"

#include "conv/plan.hpp"

#ifdef CULOAD_DETAIL_BODY
#include "conv/plan_body.hpp"
#endif

#include "core/leave.inc"
