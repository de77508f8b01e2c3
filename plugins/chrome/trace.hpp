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
  std::int64_t number = 0;  // from 1, in the file
  std::string phase;
  std::string name;
  std::string category;
  std::string process = "0";
  std::string thread = "0";
  sdk::Figure time_ns;
  sdk::Figure duration_ns = 0;                          // none if it is no number
  std::vector<std::pair<std::string, double>> numbers;  // at the top of `args`
  std::string label;                                    // args.name
  std::string status;                                   // args.status
  bool is_duration_unknown = false;                     // args.duration_unknown
};

// An ANALYZER_CONFIDENCE, below that of any plugin which knows the program that wrote the file.
int recognise(const sdk::Entry& file, std::uint64_t window_bytes);

// Gives each whole event, and warns of what is lost. Throws if the file is no trace.
void read_trace(const sdk::Entry& file, sdk::Sink& sink,
                const std::function<void(const TraceEvent&)>& on_event);

}  // namespace chrome
