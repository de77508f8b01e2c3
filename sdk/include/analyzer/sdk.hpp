// A plugin is written with this SDK. The "host" is the analyzer program, which loads the plugin and
// calls its functions, the "callbacks". These rules apply to every callback:
//
// - A callback fails by throwing. The SDK catches every exception before it reaches the host.
// - A callback must not keep its arguments, or any object obtained from them, after it returns. One
//   process parses many inputs in turn, so a plugin should keep no other state between calls.
// - The host makes one callback at a time. During a callback, the plugin may use several threads.
// - A plugin reads only through `Entry` and `Stream`, which is how it gets compression, archives,
//   pipes and the progress bar. It must not write files itself, or print to standard output.
// - Text is UTF-8, except for paths and classic output, which are raw bytes.
// - Times are 64-bit nanoseconds. Pass them on as the input has them. The host warns of an
//   impossible time, such as a negative duration, and treats it as unknown.
#pragma once

#include "sdk/base.hpp"
#include "sdk/facts.hpp"
#include "sdk/finding.hpp"
#include "sdk/input.hpp"
#include "sdk/lines.hpp"
#include "sdk/model.hpp"
#include "sdk/plugin.hpp"
#include "sdk/run.hpp"
#include "sdk/secrets.hpp"
#include "sdk/sink.hpp"
#include "sdk/spelling.hpp"
#include "sdk/text.hpp"
#include "sdk/time_bounds.hpp"
#include "sdk/tuning.hpp"
