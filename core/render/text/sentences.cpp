#include "render/text/sentences.hpp"

#include <cctype>
#include <map>

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "base/unicode.hpp"

namespace analyzer {
namespace {

// Shortens "a.b.c.Error: text" to "Error: text", so that the first line has room for the text.
std::string_view without_package(std::string_view cause) {
  const std::string_view name = cause.substr(0, cause.find(": "));
  const std::size_t start = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.");
  const bool is_class = start != std::string_view::npos && start > 0 && name[start - 1] == '.' &&
                        name[start] >= 'A' && name[start] <= 'Z' &&
                        name.find(' ') == std::string_view::npos;
  return is_class ? cause.substr(start) : cause;
}

std::string task_sentence(const RunInfo& info, const Row& overview) {
  if (overview.integer("tasks") == 0)
    return info.slice.where.empty() ? "No tasks were recorded." : "No task matches.";
  std::string sentence = count_with_noun(overview.integer("tasks"), "task");
  if (const std::int64_t failed = overview.integer("failed"); failed > 0) {
    sentence += " (" + human_count(failed) + " failed)";
  }
  if (const std::int64_t resources = overview.integer("resources"); resources > 0) {
    const std::string kind = printable(overview.text("resource_kind"));
    sentence += " on " + count_with_noun(resources, kind.empty() ? "resource" : kind);
  }
  if (!is_null(overview["total_ns"])) {
    sentence += " took " + human_duration(overview.number("total_ns")) + " in all";
  }
  if (const double at_once = overview.number("parallelism"); at_once >= 0.05) {
    sentence += fmt::format(", about {:.{}f} at once", at_once, at_once < 9.95 ? 1 : 0);
  }
  return sentence + ".";
}

std::string cpu_sentence(const Row& overview) {
  const double core_ns = overview.number("core_ns");
  if (is_null(overview["cpu_ns"]) || core_ns == 0) return "";
  return fmt::format("They reserved {} of core time and used {} of it.", human_duration(core_ns),
                     human_percent(overview.number("cpu_ns") / core_ns));
}

std::string price_sentence(const Row& overview) {
  if (is_null(overview["price"])) return "";
  const std::string price = human_price(overview.number("price"));
  const double held_ns = overview.number("held_core_ns");
  if (held_ns <= overview.number("core_ns")) {
    return fmt::format("The price is {}, for {} of core time.", price,
                       human_duration(overview.number("core_ns")));
  }
  return fmt::format("The price is {}, for the {} of core time that the run held.", price,
                     human_duration(held_ns));
}

// Returns one sentence for each kind of event or owner in the report `parts`.
Strings parts_sentences(const Table& parts) {
  constexpr double least_share = 0.005;
  std::map<std::string_view, Strings> by_kind;
  for (const Row& row : parts.rows()) {
    if (row.text("scope") != "run" || row.number("share") < least_share) continue;
    std::string part(row.text("part"));
    if (part.ends_with("_time")) part.resize(part.rfind('_'));
    std::ranges::replace(part, '_', ' ');
    by_kind[row.text("kind")].push_back(human_percent(row.number("share")) + " " +
                                        (part == "gc" ? "GC" : part));
  }
  Strings sentences;
  for (const auto& [kind, shares] : by_kind) {
    // Omit the breakdown when a single part holds all the time.
    if (shares.size() < 2) continue;
    std::string owner(kind.empty() ? "run" : kind);
    owner[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(owner[0])));
    sentences.push_back(printable(owner + " time is " + join(shares) + "."));
  }
  return sentences;
}

}  // namespace

std::string subject_of(const Row& finding) {
  std::string subject(finding.text("kind"));
  if (!is_null(finding["resource"])) subject += fmt::format(" {}", finding.text("resource"));
  if (!is_null(finding["group"])) subject += fmt::format(" in {}", finding.text("group"));
  return printable(subject);
}

std::string stake_of(const Row& finding) {
  const std::string share = human_percent(finding.number("share"));
  if (is_null(finding["cost_ns"]))
    return finding.number("share") > 0 ? share + " at stake" : "cost unknown";
  const std::string cost = "costs " + human_duration(finding.number("cost_ns"));
  const std::string price =
      is_null(finding["price"]) ? "" : ", worth " + human_price(finding.number("price"));
  return finding.number("share") > 0 ? fmt::format("{}, {} of the run{}", cost, share, price)
                                     : cost;
}

std::string failure_sentence(const RunInfo& info, const Row& overview) {
  if (info.outcome != Outcome::failed) return "";
  const auto wall = info.slice.where.empty() ? number_of(overview["wall_ns"]) : std::nullopt;
  constexpr std::size_t max_cause_width = 240;  // three lines of the screen
  const std::string cause = elide(printable(without_package(info.cause)), max_cause_width);
  return fmt::format("Failed{}{}{}{}", wall ? " after " + human_duration(*wall) : "",
                     cause.empty() ? "" : ": ", cause, cause.ends_with('.') ? "" : ".");
}

std::string slice_sentence(const Slice& slice) {
  Strings sentences;
  if (!slice.where.empty())
    sentences.push_back("Only the events where " + join(slice.where, " and ") + ".");
  if (slice.group_by) sentences.push_back("Tasks are grouped by " + *slice.group_by + ".");
  return printable(join(sentences, " "));
}

std::string outcome_sentence(const RunInfo& info, const Row& overview) {
  const bool timed = !is_null(overview["wall_ns"]);
  std::string wall = human_duration(overview.number("wall_ns"));
  if (!info.slice.where.empty()) return timed ? "They span " + wall + "." : "";
  if (const auto restarts = info.attributes.find("restarts"); restarts != info.attributes.end()) {
    wall += restarts->second == "1" ? ", restarted once"
                                    : ", restarted " + printable(restarts->second) + " times";
  }
  if (info.outcome == Outcome::succeeded) {
    return timed ? "Succeeded in " + wall + "." : "Succeeded.";
  }
  return info.outcome == Outcome::unknown && timed ? "Ran for " + wall + "." : "";
}

Strings work_sentences(const RunResult& run, const Row& overview) {
  Strings sentences{run.report("overview") ? task_sentence(run.info, overview) : "",
                    run.info.tasks_nest ? "Tasks nest, and each counts in full." : "",
                    cpu_sentence(overview)};
  if (const Table* parts = run.report("parts")) append_all(sentences, parts_sentences(*parts));
  sentences.push_back(price_sentence(overview));
  return sentences;
}

std::string healthy_sentence(const RunResult& run, const Row& overview) {
  const auto is_note = [](const Finding& each) { return each.severity == Severity::info; };
  if (!run.report("findings") || overview.integer("tasks") == 0 ||
      !std::ranges::all_of(run.findings, is_note)) {
    return "";
  }
  const char* whole = run.info.complete ? "The run" : "What was read";
  return fmt::format("{} looks healthy", run.info.slice.where.empty() ? whole : "This part");
}

Strings fleet_sentences(const Result& fleet) {
  const Row totals = fleet.fleet_totals();
  Strings plugins;
  for (const Row& each : find_named(fleet.fleet_facts, "plugins")->rows()) {
    plugins.push_back(human_count(each.integer("runs")) + " " + printable(each.text("plugin")));
  }
  const std::int64_t failed = totals.integer("failed_runs");
  Strings sentences{fmt::format("{} of {}{}.", count_with_noun(totals.integer("runs"), "run"),
                                count_with_noun(totals.integer("jobs"), "job"),
                                failed > 0 ? "; " + human_count(failed) + " failed" : "")};
  if (!plugins.empty()) sentences.push_back("By format: " + join(plugins) + ".");
  if (const double hours = totals.number("slot_hours"); hours > 0) {
    const double lost = totals.number("lost_slot_hours");
    const std::string worth =
        is_null(totals["price"]) ? "" : ", worth " + human_price(lost * totals.number("price"));
    sentences.push_back(fmt::format("They took {} of slot time, and lost about {} of it ({}){}.",
                                    human_duration(hours * ns_per_hour),
                                    human_duration(lost * ns_per_hour), human_percent(lost / hours),
                                    worth));
  }
  const auto add_count = [&](const char* column, const char* noun, const char* rest) {
    const std::int64_t count = totals.integer(column);
    if (count > 0) sentences.push_back(count_with_noun(count, noun) + rest);
  };
  add_count("incomplete_runs", "run", " could be read only in part.");
  add_count("unreadable", "input", " could not be read.");
  add_count("unclaimed", "file", " belonged to no run.");
  return sentences;
}

std::string why_empty(const Table& table, const Row& totals) {
  if (table.rows_left_out > 0) return "--limit leaves no rows.";
  if (table.name == "waste") return "No run has a finding that cost slot time.";
  if (table.name == "trends") {
    const std::int64_t jobs = totals.integer("recurring_jobs");
    if (jobs == 0) return "No job has enough whole runs to tell.";
    return fmt::format("Nothing, among {}.", count_with_noun(jobs, "recurring job"));
  }
  if (table.name == "hosts") {
    const std::int64_t hosts = totals.integer("hosts");
    if (hosts == 0) return "No run names its machines.";
    return fmt::format("None, among {}.", count_with_noun(hosts, "machine"));
  }
  return "None.";
}

}  // namespace analyzer
