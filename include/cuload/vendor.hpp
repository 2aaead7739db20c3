// Tables of every public function of cudart, cuBLAS, cuBLASLt and cuDNN, typed from the vendor's own headers.
#pragma once

#include "load.hpp"

#include "vendor/complete_tables.hpp"
