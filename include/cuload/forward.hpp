// Defines the functions of cudart, cuBLAS, cuBLASLt and cuDNN, in place of linking them. Include it in one source
// file.
#pragma once

#include "forward_cublas.hpp"
#include "forward_cudart.hpp"
#include "forward_cudnn.hpp"
