// Recognises a trace, and reads its events with the arguments that any program's trace may have.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <analyzer/sdk.hpp>
#include <analyzer/trace.hpp>

namespace chrome {

namespace json = analyzer::json;
namespace sdk = analyzer::sdk;
namespace trace = analyzer::trace;

struct Arguments {
  std::vector<std::pair<std::string, double>> numbers;  // the numeric members of `args`
  std::string label;                                    // args.name
  std::string status;                                   // args.status
  bool is_duration_unknown = false;                     // args.duration_unknown
};

// Returns an ANALYZER_CONFIDENCE value. It is low, so that a plugin for the specific program that
// wrote the file wins.
int recognise(const sdk::Entry& file, std::uint64_t window_bytes);

// Calls `on_event` for each complete event, and warns of damage. Throws if the file is not a trace.
void read_trace(const sdk::Entry& file, sdk::Run& run,
                const std::function<void(const trace::Event&, const Arguments&)>& on_event);

}  // namespace chrome
