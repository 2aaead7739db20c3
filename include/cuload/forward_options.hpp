// The options and the failure hook of forwarded calls. Any source file may include this.
#pragma once

#include "load.hpp"

#include "vendor/forwarding.hpp"
