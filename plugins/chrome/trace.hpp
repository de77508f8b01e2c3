// Reads the Trace Event Format: {"traceEvents": [EVENT...]}, or the array alone.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <analyzer/json.hpp>
#include <analyzer/sdk.hpp>

namespace chrome {

namespace json = analyzer::json;
namespace sdk = analyzer::sdk;

struct TraceEvent {
  std::int64_t number = 0;  // the position in the file, from 1
  std::string phase;
  std::string name;
  std::string category;
  std::string process = "0";
  std::string thread = "0";
  sdk::Figure time_ns;
  sdk::Figure duration_ns = 0;                          // nullopt if `dur` is not a number
  std::vector<std::pair<std::string, double>> numbers;  // the numeric members of `args`
  std::string label;                                    // args.name
  std::string status;                                   // args.status
  bool is_duration_unknown = false;                     // args.duration_unknown
};

// Returns an ANALYZER_CONFIDENCE value. It is low, so that a plugin for the specific program that
// wrote the file wins.
int recognise(const sdk::Entry& file, std::uint64_t window_bytes);

// Calls `on_event` for each complete event, and warns of damage. Throws if the file is not a trace.
void read_trace(const sdk::Entry& file, sdk::Sink& sink,
                const std::function<void(const TraceEvent&)>& on_event);

}  // namespace chrome
