// The vendor's default choices, called as a program that links the vendor's libraries would call them.
#pragma once

#include "../rows.hpp"

struct CUstream_st;
struct cublasContext;

namespace bench::baseline {

/// False in a build without a toolkit, where the other functions throw.
bool available();

/// These run the row once on `trial`, and throw if the vendor has no way to.
Runner prepare(const GemmRow& row, CUstream_st* stream, const Operands& trial);
Runner prepare(const ConvRow& row, CUstream_st* stream, const Operands& trial);

/// These loop themselves, so that nothing but the linked call is in the loop.
void repeat_get_device(int count);
void repeat_sgemm(int count, cublasContext* handle, int size, const Operands& operands);

}  // namespace bench::baseline
