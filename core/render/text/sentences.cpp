#include "render/text/sentences.hpp"

#include <map>

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "base/unicode.hpp"
#include "model/finding_title.hpp"
#include "model/well_known.hpp"
#include "render/text/shortening.hpp"
#include "render/text/time_summary.hpp"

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
  const std::string noun = terms_of(info).task;
  if (overview.integer("tasks") == 0) {
    return info.slice.where.empty() ? fmt::format("No {} were recorded.", plural_of(noun))
                                    : fmt::format("No {} matches.", noun);
  }
  std::string sentence = count_with_noun(overview.integer("tasks"), noun);
  if (const std::int64_t failed = overview.integer("failed"); failed > 0) {
    sentence += " (" + human_count(failed) + " failed)";
  }
  if (const std::int64_t resources = overview.integer("resources"); resources > 0) {
    const std::string_view kind = overview.text("resource_kind");
    sentence += " on " + count_with_noun(resources, kind.empty() ? "resource" : kind);
  }
  if (!is_null(overview["total_ns"])) {
    sentence += " took " + human_duration(overview.number("total_ns")) + " in all";
  }
  // busy_sentence() says it better if the slots are known.
  const double at_once = overview.number("parallelism");
  if (at_once >= 0.05 && is_null(overview["utilization"]) && !info.has_independent_tasks()) {
    sentence += fmt::format(", about {:.{}f} at once", at_once, at_once < 9.95 ? 1 : 0);
  }
  return sentence + ".";
}

std::string busy_sentence(const RunInfo& info, const Row& overview) {
  if (is_null(overview["utilization"])) return "";
  const std::int64_t slots = overview.integer("slots");
  const double utilization = overview.number("utilization");
  const std::string busy =
      fmt::format("{} {} busy {} of the time", count_with_noun(slots, terms_of(info).slot),
                  slots == 1 ? "was" : "were", human_percent(utilization));
  // Slots that came late or left early count only while they were held, which the reader must know.
  constexpr double least_held_share = 0.9;
  const bool were_held_throughout =
      overview.number("parallelism") >= least_held_share * utilization * static_cast<double>(slots);
  return fmt::format("The cluster's {}{}.", busy,
                     were_held_throughout ? "" : " that the run held them");
}

std::string cpu_sentence(const RunInfo& info, const Row& overview) {
  if (info.attributes.contains(well_known::cpu_time_is_partial)) return "";
  const double core_ns = overview.number("core_ns");
  if (is_null(overview["cpu_ns"]) || core_ns == 0) return "";
  return fmt::format("They used {} of the CPU time that they reserved.",
                     human_percent(overview.number("cpu_ns") / core_ns));
}

// Returns "They used 40% of the CPU time and 9% of the memory that they reserved", and the like.
Strings efficiency_sentences(const RunInfo& info, const Row& efficiency) {
  Strings shares, sentences;
  for (const auto& [column, what] :
       {std::pair("cpu_efficiency", "CPU time"), std::pair("memory_efficiency", "memory"),
        std::pair("time_efficiency", "time")}) {
    if (!is_null(efficiency[column]))
      shares.push_back(human_percent(efficiency.number(column)) + " of the " + what);
  }
  if (!shares.empty())
    sentences.push_back("They used " + list_in_prose(shares) + " that they reserved.");
  if (is_null(efficiency["cpu_efficiency"]) && !is_null(efficiency["used_cores"])) {
    sentences.push_back(fmt::format(
        "On average, each kept {:.2f} cores busy. Their requests of cores are not recorded.",
        efficiency.number("used_cores")));
  }
  // Otherwise the account of wall time shows the queue.
  if (info.has_independent_tasks() && efficiency.number("queue_ns") > 0)
    sentences.push_back("They waited " + human_duration(efficiency.number("queue_ns")) +
                        " in the queue.");
  if (const std::int64_t cached = efficiency.integer("cached"); cached > 0) {
    sentences.push_back(fmt::format("{} came from the cache, and {} no time here.",
                                    count_with_noun(cached, "result"),
                                    cached == 1 ? "adds" : "add"));
  }
  return sentences;
}

std::string nesting_sentence(const RunResult& run) {
  if (!run.info.tasks_nest) return "";
  const std::string nest =
      capitalised(plural_of(terms_of(run.info).task)) + " nest, and each counts in full";
  return nest + (has_self_times(run) ? ". Its own time leaves out its children." : ".");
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
Strings parts_sentences(const Table& parts, const Terms& terms) {
  constexpr double least_share = 0.005;
  std::map<std::string_view, Strings> by_kind;
  for (const Row& row : parts.rows()) {
    if (row.text("scope") != "run" || row.number("share") < least_share) continue;
    // The account of wall time already divides the steps.
    if (row.text("kind") == well_known::cached || row.text("kind") == well_known::step) continue;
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
    const std::string owner(kind == well_known::task ? terms.task : (kind.empty() ? "run" : kind));
    sentences.push_back(capitalised(owner) + " time is " + join(shares) + ".");
  }
  return sentences;
}

std::string longest_cause_sentence(const TimeSpent& cause) {
  const std::string share = human_percent(cause.share);
  if (cause.is_unknown) return fmt::format("The input does not explain {} of the time.", share);
  constexpr std::size_t max_detail_width = 60;
  const std::string detail =
      cause.details.empty() ? "" : ", led by " + elide(cause.details.front(), max_detail_width);
  return fmt::format("What took longest: {} ({}){}.", cause.what, share, detail);
}

}  // namespace

std::string subject_of(const Row& finding) {
  if (std::string title(finding.text("title")); !title.empty()) {
    if (const std::string_view group = finding.text("group"); title.ends_with(group))
      title.replace(title.size() - group.size(), group.size(), spoken_name(finding));
    return printable(title);
  }
  const auto text = [&](std::string_view column) {
    return std::optional<std::string>(optional_of<std::string_view>(finding[column]));
  };
  const Finding untitled{
      .kind = text("kind").value_or(""), .group = text("group"), .resource = text("resource")};
  return printable(title_of(untitled, terms_of({})));
}

bool has_self_times(const RunResult& run) {
  const Table* groups = run.report("groups");
  return groups && groups->row_count > 0 && !is_null(groups->row(0)["self_ns"]);
}

std::string whole_at_stake(const RunResult& run) {
  const bool lacks_wall_time = run.report("overview") && is_null(run.overview()["wall_ns"]);
  return run.info.has_independent_tasks() || lacks_wall_time
             ? "the " + printable(terms_of(run.info).task) + " time"
             : std::string(whole_run) + (run.live ? " so far" : "");
}

std::string stake_of(const Row& finding, std::string_view whole) {
  const std::string share = human_percent(finding.number("share"));
  const std::string price =
      is_null(finding["price"]) ? "" : ", worth " + human_price(finding.number("price"));
  // A smaller request saves capacity, and need not shorten the run.
  if (finding.text("kind") == "overprovisioned" && finding.number("share") > 0) {
    return fmt::format("{} of the capacity was not needed{}", share, price);
  }
  if (finding.text("kind") == "underprovisioned" && is_null(finding["cost_ns"]))
    return "a risk of failure";
  if (is_null(finding["cost_ns"]))
    return finding.number("share") > 0 ? share + " at stake" : "cost unknown";
  const std::string cost = "costs " + human_duration(finding.number("cost_ns"));
  return finding.number("share") > 0 ? fmt::format("{}, {} of {}{}", cost, share, whole, price)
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
  if (const auto steps = info.recorded_steps()) wall += ", in " + count_with_noun(*steps, "step");
  if (info.outcome == Outcome::succeeded) {
    return timed ? "Succeeded in " + wall + "." : "Succeeded.";
  }
  if (info.has_independent_tasks() && timed)
    return fmt::format("The {} lie within {}.", printable(plural_of(terms_of(info).task)), wall);
  return info.outcome == Outcome::unknown && timed ? "Ran for " + wall + "." : "";
}

Strings work_sentences(const RunResult& run, const Row& overview) {
  const Terms terms = terms_of(run.info);
  Strings sentences{busy_sentence(run.info, overview),
                    run.report("overview") ? task_sentence(run.info, overview) : ""};
  if (const Table* efficiency = run.report("efficiency"); efficiency && efficiency->row_count > 0) {
    append_all(sentences, efficiency_sentences(run.info, efficiency->row(0)));
  } else {
    sentences.push_back(cpu_sentence(run.info, overview));
  }
  sentences.push_back(nesting_sentence(run));
  if (const Table* parts = run.report("parts"))
    append_all(sentences, parts_sentences(*parts, terms));
  sentences.push_back(price_sentence(overview));
  std::erase(sentences, "");
  for (std::string& sentence : sentences) sentence = printable(sentence);
  return sentences;
}

std::string costliest_query_sentence(const RunResult& run, const Row& overview) {
  const Table* breakdown = run.report("breakdown");
  std::vector<Row> queries = breakdown ? breakdown->rows() : std::vector<Row>();
  std::erase_if(queries, [](const Row& each) { return each.text("kind") != well_known::query; });
  const auto costliest = std::ranges::max_element(
      queries, {}, [](const Row& each) { return each.number("total_ns"); });
  if (costliest == queries.end() || costliest->number("total_ns") <= 0) return "";

  constexpr std::size_t max_label_width = 40;
  std::string name = printable(costliest->text("group"));
  if (costliest->text("label") != costliest->text("group") && !costliest->text("label").empty()) {
    name +=
        " (" + shortened_together({printable(costliest->text("label"))}, max_label_width)[0] + ")";
  }
  // The time before a query is worth a remark if it is long, and that query is most of the work.
  constexpr double least_share_before = 0.1, least_share_of_work = 0.5;
  const double before_ns = costliest->number("start_ns") - overview.number("start_ns");
  const double wall_ns = overview.number("wall_ns"), share = costliest->number("share");
  const bool is_placed = !is_null((*costliest)["start_ns"]) && !is_null(overview["start_ns"]);
  if (is_placed && share >= least_share_of_work && before_ns < wall_ns &&
      before_ns >= wall_ns * least_share_before) {
    return fmt::format(
        "{} of the run ({}) passed before the main query began: {}, with {} of the {} time.",
        human_percent(before_ns / wall_ns), human_duration(before_ns), name, human_percent(share),
        printable(terms_of(run.info).task));
  }
  // Among many queries that are alike, none is worth naming.
  constexpr double least_notable_share = 0.2;
  if (queries.size() == 1 || share < least_notable_share) return "";
  return fmt::format("The costliest of {} is {}, with {} of the {} time.",
                     count_with_noun(std::ssize(queries), "query"), name, human_percent(share),
                     printable(terms_of(run.info).task));
}

Strings no_problem_sentences(const RunResult& run, const Row& overview) {
  const auto is_note = [](const Finding& each) { return each.severity == Severity::info; };
  if (!run.report("findings") || overview.integer("tasks") == 0 ||
      !std::ranges::all_of(run.findings, is_note)) {
    return {};
  }
  const std::string if_partial =
      run.live ? " in the finished " + printable(plural_of(terms_of(run.info).task))
               : " in what was read";
  const std::string scope =
      !run.info.slice.where.empty() ? " in this part" : (run.info.complete ? "" : if_partial);
  Strings sentences{fmt::format("No known problem was found{}.", scope)};
  if (const std::vector<TimeSpent> causes = summarise_wall_time(run); !causes.empty()) {
    sentences.push_back(longest_cause_sentence(causes.front()));
  }
  const std::string blind_spots = terms_of(run.info).blind_spots;
  sentences.push_back(blind_spots.empty()
                          ? "The input cannot show whether all the work was needed."
                          : "This format cannot show " + printable(blind_spots) + ".");
  return sentences;
}

std::string help_hint(std::span<const Row> findings) {
  Strings kinds;
  for (const Row& finding : findings) {
    if (is_documented_kind(finding.text("kind")))
      append_missing(kinds, {std::string(finding.text("kind"))});
  }
  return kinds.empty() ? "" : fmt::format("see `analyzer help {}`", join(kinds, "|"));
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
    return fmt::format(
        "No machine is slow or failing run after run, among {}. One bad run does not count here.",
        human_count(hosts));
  }
  return "None.";
}

}  // namespace analyzer
