// The C++ layer for writing a plugin. The rules in <analyzer/abi/base.h> hold here too, except
// that failures are exceptions, which the layer stops at the boundary. Nothing that a callback is
// given, or gets from that, may be kept after it returns.
#pragma once

#include "sdk/base.hpp"
#include "sdk/finding.hpp"
#include "sdk/input.hpp"
#include "sdk/lines.hpp"
#include "sdk/model.hpp"
#include "sdk/plugin.hpp"
#include "sdk/run.hpp"
#include "sdk/secrets.hpp"
#include "sdk/sink.hpp"
#include "sdk/text.hpp"
#include "sdk/time_bounds.hpp"
