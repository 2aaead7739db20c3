// All of cuload that needs no CUDA header: the loader, the portable tables, kernels, GEMM and convolution.
#pragma once

#include "conv.hpp"
#include "gemm.hpp"
#include "kernel.hpp"
#include "load.hpp"
