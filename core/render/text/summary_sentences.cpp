#include "render/text/summary_sentences.hpp"

#include <cctype>
#include <map>

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "base/strings.hpp"
#include "base/unicode.hpp"

namespace analyzer {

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

std::string healthy_sentence(const RunResult& run, const Row& overview) {
  const auto is_note = [](const Finding& each) { return each.severity == Severity::info; };
  if (!run.report("findings") || overview.integer("tasks") == 0 ||
      !std::ranges::all_of(run.findings, is_note)) {
    return "";
  }
  const char* whole = run.info.complete ? "The run" : "What was read";
  return fmt::format("{} looks healthy", run.info.slice.where.empty() ? whole : "This part");
}

std::vector<std::string> parts_sentences(const Table& parts) {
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
    // That one part is all is no news.
    if (shares.size() < 2) continue;
    std::string owner(kind.empty() ? "run" : kind);
    owner[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(owner[0])));
    sentences.push_back(printable(owner + " time is " + join(shares) + "."));
  }
  return sentences;
}

}  // namespace analyzer
