// Reads a first line that names the format, and then one line for each task:
//   step,host,start_ms,duration_ms
#include <analyzer/sdk.hpp>

namespace {

namespace sdk = analyzer::sdk;

constexpr std::string_view first_line = "# myformat tasks";

// Returns how sure we are that this is our format. It runs on every file, so keep it cheap.
int probe(const sdk::Entry& entry) {
  const bool ours =
      !entry.is_folder() && entry.open_text().read_up_to(first_line.size()) == first_line;
  return ours ? ANALYZER_CONFIDENCE_CERTAIN : ANALYZER_CONFIDENCE_NONE;
}

// Returns nullopt unless the text is a time that fits in 64 bits as nanoseconds.
std::optional<std::int64_t> nanoseconds(std::string_view milliseconds) {
  const auto number = sdk::whole_number(milliseconds);
  if (!number || *number < 0 || *number > INT64_MAX / 1'000'000) return std::nullopt;
  return *number * 1'000'000;
}

// Turns the file into tasks, from which the host builds all its reports.
void parse(const sdk::Call& call, const sdk::Unit& unit) {
  const sdk::Entry& file = unit.front();
  if (!probe(file)) throw file.error("it does not begin with '" + std::string(first_line) + "'");
  sdk::Run run = call.open_run();
  const sdk::Name task = run.name("task");

  sdk::Lines lines(file.open_text());
  while (const auto line = lines.next()) {
    if (line->empty() || (line->starts_with('#') && lines.was_whole())) continue;
    const auto fields = sdk::split(*line, ',');
    if (!lines.was_whole() || fields.size() != 4 || !nanoseconds(fields[2]) ||
        !nanoseconds(fields[3])) {
      // Skip only the bad line, and tell the user.
      run.warn({.file = file,
                .place = lines.place(),
                .cause = lines.was_whole() ? "skipped a line that is no task"
                                           : "skipped a line that may be cut off",
                .detail = *line,
                .incomplete = true});
      continue;
    }
    run.add({.kind = task,
             .group = run.name(fields[0]),
             .resource = run.name(fields[1]),
             .start_ns = nanoseconds(fields[2]),
             .duration_ns = nanoseconds(fields[3])});
  }
}

sdk::Plugin describe() {
  return {.name = "myformat",
          .version = "0.1.0",
          .summary = "Task logs of myformat",
          .probe = probe,
          .parse = parse};
}

}  // namespace

ANALYZER_PLUGIN(describe)
