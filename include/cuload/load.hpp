// Finding and opening NVIDIA's libraries, and the portable tables of cudart, cuBLAS and cuDNN.
#pragma once

#include "version.hpp"

#include "core/enter.inc"
#include "loader/libraries.hpp"

#ifdef CULOAD_DETAIL_BODY
#include "loader/load_body.hpp"
#endif

#include "core/leave.inc"
