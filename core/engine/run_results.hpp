// Which reports a unit of work is to give, and its result once the plugin has returned.
#pragma once

#include "plugin/call.hpp"

namespace analyzer {

// In the order of output. Empty outside `locate` and `parse`.
Strings wanted_reports(const analyzer_call& call);
bool needs_model(const analyzer_call& call);
// More of an event than `groups` does.
bool needs_details(const analyzer_call& call);

// Takes the call's runs apart. `first` is the unit's first entry.
Result result_of(const analyzer_plugin& plugin, analyzer_call& call, const EntryPtr& first);

}  // namespace analyzer
