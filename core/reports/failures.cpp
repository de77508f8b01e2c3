#include "reports/failures.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <unordered_map>

namespace analyzer {
namespace {

// Plugins truncate long messages at a point that depends on the numbers before it, so use less.
constexpr std::size_t max_reason_bytes = 200;
constexpr std::size_t max_address_bytes = 300;

bool is_digit(unsigned char each) { return std::isdigit(each) != 0; }
bool is_hex_digit(unsigned char each) { return std::isxdigit(each) != 0; }
bool is_in_word(unsigned char each) { return std::isalnum(each) != 0; }
bool is_in_host_name(unsigned char each) { return is_in_word(each) || each == '.' || each == '-'; }

std::size_t length_of(std::string_view text, bool (*belongs)(unsigned char)) {
  return std::ranges::find_if_not(text, belongs) - text.begin();
}

// Returns the length of the host name at the start of `rest`, or 0. A host name is recognised by
// its context: "//host", Java's "host/10.0.0.1", or "host:7337" unless that is a source line.
std::size_t host_length(std::string_view before, std::string_view rest) {
  const std::string_view name = rest.substr(0, length_of(rest, is_in_host_name));
  const std::string_view after = rest.substr(name.size());
  if (before.ends_with("://")) return name.size();
  if (after.size() < 2 || !is_digit(after[1])) return 0;
  const std::string_view number = after.substr(1, length_of(after.substr(1), is_in_host_name));
  if (after[0] == '/') return std::ranges::count(number, '.') == 3 ? name.size() : 0;
  constexpr std::string_view sources[] = {".java", ".scala", ".py",  ".go", ".rs",
                                          ".c",    ".cc",    ".cpp", ".cu", ".js"};
  const bool is_source =
      std::ranges::any_of(sources, [&](std::string_view each) { return name.ends_with(each); });
  const bool is_plain_word = name.find_first_of(".-") == std::string_view::npos;
  return after[0] == ':' && !is_source && (!is_plain_word || length_of(number, is_digit) >= 4)
             ? name.size()
             : 0;
}

// Returns the length of the IPv6 address at the start of `rest`, or 0.
std::size_t ipv6_length(std::string_view rest) {
  const std::string_view address = rest.substr(
      0, length_of(rest, [](unsigned char each) { return is_hex_digit(each) || each == ':'; }));
  const bool is_whole = address.size() == rest.size() || !is_in_word(rest[address.size()]);
  return is_whole && std::ranges::count(address, ':') >= 2 && std::ranges::any_of(address, is_digit)
             ? address.size()
             : 0;
}

// A hexadecimal word with no digit counts only if it is long, or part of a UUID or a hashed path.
bool is_number(std::string_view word, std::string_view before, std::string_view after) {
  if (word.starts_with("0x")) return std::ranges::all_of(word.substr(2), is_hex_digit);
  if (!std::ranges::all_of(word, is_hex_digit)) return false;
  return std::ranges::any_of(word, is_digit) || word.size() >= 8 ||
         (word.size() == 4 && (before.ends_with("#-") || before.ends_with("#:"))) ||
         (word.size() == 2 && before.ends_with('/') && after.starts_with('/'));
}

// Returns the length of the address or number at the start of `rest`, or 0.
std::size_t masked_length(std::string_view before, std::string_view rest) {
  const std::string_view start = rest.substr(0, max_address_bytes);
  if (const std::size_t address = ipv6_length(start); address > 0) return address;
  const std::size_t word = length_of(rest, is_in_word);
  if (word == 0) return 0;
  if (const std::size_t host = host_length(before, start); host > 0) return host;
  return is_number(rest.substr(0, word), before, rest.substr(word)) ? word : 0;
}

// Appends '#'. A whole address, date, decimal or negative number becomes a single '#'.
void append_mark(std::string& reason) {
  const std::size_t size = reason.size();
  const bool continues = size >= 2 && reason[size - 2] == '#' &&
                         std::string_view(".:-,").find(reason.back()) != std::string_view::npos;
  if (continues || reason.ends_with(" -") || reason.ends_with("=-")) reason.pop_back();
  if (!reason.ends_with('#')) reason += '#';
}

void append_word(std::string& reason, std::string_view word) {
  for (const char each : word) {
    if (is_digit(each)) {
      append_mark(reason);
    } else {
      reason += each;
    }
  }
}

}  // namespace

std::string reason_of_message(std::string_view message) {
  std::string reason;
  for (std::string_view rest = message; !rest.empty();) {
    const auto first = static_cast<unsigned char>(rest.front());
    const bool within_character = first >> 6U == 0b10U;
    if (reason.size() >= max_reason_bytes && !within_character) return reason + "...";
    std::size_t length = masked_length(reason, rest);
    if (length > 0) {
      append_mark(reason);
    } else if (is_in_word(first)) {
      length = length_of(rest, is_in_word);
      append_word(reason, rest.substr(0, std::min(length, max_reason_bytes)));
    } else if (first > ' ') {
      reason += rest.front();
    } else if (!reason.empty() && !reason.ends_with(' ')) {
      reason += ' ';
    }
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  if (reason.ends_with(' ')) reason.pop_back();
  return reason;
}

std::vector<FailedEvent> failed_events(const RunAnalysis& analysis) {
  const Events& events = analysis.run.events;
  const auto self_time = analysis.run.known_metric(well_known::self_time);
  std::vector<Event> failed;
  std::set<Name> with_failed_task;
  for (std::size_t row = 0; row < events.size(); ++row) {
    if (events[row].status != Status::failed) continue;
    // A repeated task was lost. Any other repeated event only reports the same failure again.
    if (events[row].repeat && !analysis.is_task(row)) continue;
    Event& event = failed.emplace_back(events[row]);
    // An error fails each call above it too, and their times overlap.
    if (const double self_ns = metric_or(analysis.run, row, self_time, -1); self_ns >= 0)
      event.duration_ns = round_to_int64(self_ns);
    if (analysis.is_task(event)) with_failed_task.insert(event.resource);
  }
  // An event that has no group, on a resource that ran tasks, is the process that ran them.
  const auto may_hold_tasks = [&](const Event& event) {
    return !analysis.is_task(event) && event.group == no_name && event.resource != no_name;
  };
  std::vector<bool> ran_tasks(analysis.run.names.size());
  if (std::ranges::any_of(failed, may_hold_tasks)) {
    for (std::size_t row = 0; row < events.size(); ++row) {
      if (analysis.is_task(row)) ran_tasks[events[row].resource] = true;
    }
  }

  std::vector<FailedEvent> failures;
  for (const Event& event : failed) {
    const bool holds_tasks = may_hold_tasks(event) && ran_tasks[event.resource];
    // A process with no reason of its own only echoes the failure of its task.
    if (holds_tasks && event.reason == no_name && with_failed_task.contains(event.resource)) {
      continue;
    }
    // The work that a process finished before it failed is not lost.
    failures.push_back(
        {event.kind, event.group, event.reason, holds_tasks ? std::nullopt : event.duration_ns});
  }
  return failures;
}

std::vector<FailureReason> by_reason(const Run& run, const std::vector<FailedEvent>& failures) {
  std::map<std::optional<std::string>, FailureReason> found;
  std::unordered_map<Name, FailureReason*> by_message;
  for (const FailedEvent& failure : failures) {
    FailureReason*& entry = by_message[failure.reason];
    if (!entry) {
      std::optional<std::string> reason;
      if (failure.reason != no_name) reason = reason_of_message(run.names.text(failure.reason));
      entry = &found.try_emplace(reason, FailureReason{reason, failure.reason}).first->second;
    }
    ++entry->count;
    add_to(entry->lost_ns, failure.lost_ns);
  }
  std::vector<FailureReason> reasons;
  for (auto& [text, reason] : found) reasons.push_back(std::move(reason));
  std::ranges::stable_sort(reasons, [](const FailureReason& a, const FailureReason& b) {
    return a.count != b.count ? a.count > b.count : a.lost_ns > b.lost_ns;
  });
  return reasons;
}

Table failures_report(RunAnalysis& analysis) {
  TableBuilder table = start_report("failures");
  for (const FailureReason& each : by_reason(analysis.run, failed_events(analysis))) {
    table.add({or_null(each.reason), each.count, analysis.cell(each.lost_ns),
               analysis.run.names.value(each.example)});
  }
  return std::move(table).finish();
}

}  // namespace analyzer
