#include "spark/log/recognition.hpp"

#include <array>

#include <analyzer/json.hpp>
#include <analyzer/sdk/secrets.hpp>
#include <analyzer/sdk/text.hpp>

#include "spark/log/decoder.hpp"
#include "spark/text.hpp"

namespace spark {
namespace {

namespace json = analyzer::json;

// A short first read is enough to accept most logs and reject most other formats. The long second
// read finds a log that starts with a vendor's event or in the middle of a line.
constexpr std::size_t first_read_bytes = 4 << 10;
constexpr std::size_t second_read_bytes = 512 << 10;

constexpr std::array event_prefixes{"SparkListener", "org.apache.spark.",
                                    "DBCEventLoggingListenerMetadata"};

bool is_json(std::string_view line) {
  const json::Node nothing;
  return json::Reader(nothing).read_text(line).state == json::Ending::complete;
}

// Returns the index of the first line that is a Spark event. Blank lines are not counted.
std::optional<int> first_event_line(std::string_view head, bool more_follows) {
  const std::vector<std::string_view> lines = sdk::split(head, '\n');
  int number = 0;
  for (const std::string_view& line : lines) {
    const std::size_t start = line.find_first_not_of(" \t\r");
    if (start == std::string_view::npos) continue;
    const bool runs_on = more_follows && &line == &lines.back();
    if (line[start] == '{' && starts_with_any(event_name(line), event_prefixes) &&
        (runs_on || is_json(line))) {
      return number;
    }
    ++number;
  }
  return std::nullopt;
}

// Matches an application id from YARN, a standalone cluster, a local master or Kubernetes.
bool is_named_like_log(std::string_view name) {
  constexpr std::array prefixes{"application_", "app-", "local-", "spark-"};
  return starts_with_any(name, prefixes) &&
         std::ranges::count_if(name, [](char each) { return each >= '0' && each <= '9'; }) >= 10;
}

Recognition explain(std::string_view head) {
  const std::size_t start = head.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) return {ANALYZER_CONFIDENCE_NONE, "the file is empty"};
  head.remove_prefix(start);
  const std::size_t brace = std::min(head.find_first_not_of("[ \t\r\n"), head.size());
  if (!starts_with_any(event_name(head.substr(brace)), event_prefixes)) {
    return {
        ANALYZER_CONFIDENCE_NONE,
        "it is no Spark event log, whose lines begin like {\"Event\":\"SparkListener; it "
        "begins with '" +
            sdk::masked(head.substr(0, head.find('\n'))).substr(0, 40) +
            "'. Spark writes event logs to spark.eventLog.dir, if spark.eventLog.enabled is true"};
  }
  if (head.starts_with('[')) {
    return {ANALYZER_CONFIDENCE_RELATED,
            "Spark's events were put in a JSON array; restore one to a line with `jq -c '.[]'`"};
  }
  if (head.starts_with("{\n") || head.starts_with("{\r\n")) {
    return {
        ANALYZER_CONFIDENCE_RELATED,
        "Spark's events were indented over several lines; restore one to a line with `jq -c .`"};
  }
  return {ANALYZER_CONFIDENCE_RELATED,
          "line 1: it starts like a Spark event log, but no line is one whole event"};
}

}  // namespace

Recognition recognise_file(const sdk::Entry& file) {
  sdk::Stream stream = file.open_text();
  std::string head = stream.read_up_to(first_read_bytes);
  const bool has_lines = contains(head, "\n");
  if (has_lines && first_event_line(head.substr(0, head.rfind('\n')), false) == 0) {
    return {ANALYZER_CONFIDENCE_CERTAIN};
  }
  if (contains(head, "\":")) head += stream.read_up_to(second_read_bytes - head.size());
  const auto line = first_event_line(head, head.size() == second_read_bytes);
  if (head.empty() && is_named_like_log(file.name()))
    return {ANALYZER_CONFIDENCE_RELATED, "the file is empty"};
  if (!line || head.starts_with('[')) return explain(head);
  return {line == 0 ? ANALYZER_CONFIDENCE_CERTAIN : ANALYZER_CONFIDENCE_LIKELY};
}

}  // namespace spark
