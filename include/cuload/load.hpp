// Finding and opening cudart, cuBLAS and cuDNN, and the portable tables of their functions.
#pragma once

#include "core/enter.inc"
#include "loader/libraries.hpp"

#ifdef CULOAD_DETAIL_BODY
#include "loader/load_body.hpp"
#endif

#include "core/leave.inc"
