// The C++ SDK for writing a plugin. The rules in <analyzer/abi/base.h> apply here too, except that
// failures are exceptions, which the SDK catches before they reach the host. A callback must not
// keep its arguments, or any object obtained from them, after it returns.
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
