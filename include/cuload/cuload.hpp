// All of cuload that needs no CUDA header: the loader, the portable tables, GEMM and convolution.
#pragma once

#include "conv.hpp"
#include "gemm.hpp"
#include "load.hpp"
