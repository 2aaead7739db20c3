// The loads behind forwarded calls.
#pragma once

#include "libraries.hpp"

namespace cuload { inline namespace v1 { namespace detail {

/// As `load_for`, held to the major of the CUDA headers `built_with`. Without `open_runtime` no cudart is opened,
/// and the set's other libraries are the ones that it would have had with one.
Result<Libraries> load_forwarded(const void* caller, const Options& options, const Version& built_with,
                                 bool open_runtime);

/// Opens `library`, and returns the set that has it. That is `own`, or a set of a newer CUDA major where that may
/// stand in. Thread-safe. The outcome is remembered, and an error's text stays valid for good.
Result<Libraries> serving_set(const Libraries& own, Library library);

/// Prints an error's cause and fix on standard error, unless the machine has no driver or CULOAD_LOG is 0.
void tell_user(const Error& error, const Options& options);

}}}  // namespace cuload::v1::detail
