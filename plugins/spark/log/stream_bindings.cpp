// Binds the JSON of the events about streaming queries.
#include <cmath>
#include <ctime>

#include "spark/log/bindings.hpp"
#include "spark/text.hpp"

namespace spark {
namespace {

// Reads a time such as "2026-03-01T09:28:07.671Z".
Figure timestamp_ms(const std::string& text) {
  std::tm fields{};
  const char* rest = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S.", &fields);
  const Figure ms = rest ? whole_number(std::string_view(rest).substr(0, 3)) : std::nullopt;
  if (!ms) return std::nullopt;
  const std::int64_t time_ms = timegm(&fields) * 1000 + *ms;
  return time_ms >= 0 && time_ms <= max_ms ? Figure(time_ms) : std::nullopt;
}

void add_count(std::int64_t& sum, Figure count) {
  sum = std::min(max_count, sum + std::clamp<std::int64_t>(count.value_or(0), 0, max_count));
}

}  // namespace

void bind(const Fields& json, StreamProgress& event, const WantedFields& /*wanted*/) {
  const Fields progress = json["progress"];
  progress.text("id", event.batch.stream)
      .integer("batchId", event.batch.number)
      .value("timestamp", [&event](const json::Value& given) {
        event.start_ms = timestamp_ms(std::string(given.text));
      });
  progress["durationMs"]
      .time("triggerExecution", event.duration_ms)
      .time("addBatch", event.processing_ms)
      .milliseconds("latestOffset", event.offset_listing_ms)
      .milliseconds("getOffset", event.offset_listing_ms);
  Fields(progress.node()["stateOperators"].elements())
      .integer("numShufflePartitions", event.state_partitions);
  const Fields source(progress.node()["sources"].elements());
  source.value("numInputRows", [&event](const json::Value& given) {
    add_count(event.input_rows, given.integer());
  });
  const auto add_to = [](double& sum) {
    // Spark writes "NaN" or "Infinity" for a rate that it cannot work out.
    return [&sum](const json::Value& given) {
      if (const double rate = given.real().value_or(0); std::isfinite(rate)) sum += rate;
    };
  };
  source.value("inputRowsPerSecond", add_to(event.input_rate))
      .value("processedRowsPerSecond", add_to(event.processed_rate));
  source["metrics"].value("maxOffsetsBehindLatest", [&event](const json::Value& given) {
    add_count(event.backlog ? *event.backlog : event.backlog.emplace(), given.integer());
  });
}

void bind(const Fields& json, StreamTerminated& event, const WantedFields& /*wanted*/) {
  json.text("runId", event.run_id).value("exception", [&event](const json::Value& given) {
    event.error = std::string(given.text);
  });
}

}  // namespace spark
