// small_files: a scan or write spends its time on opening and closing files, and not on their data.
#include <cmath>

#include "diagnosis/rule_context.hpp"

namespace analyzer {
namespace {

// Engines often split their output 200 ways by default, which is no fault by itself.
constexpr std::int64_t least_small_files = 250;
// A file is taken to cost as much as this much data, and is small if it holds less.
constexpr double file_worth_bytes = 1 << 20;
// The most that one file is taken to cost: a few requests to an object store. Without a timer, the
// stage's other work cannot be told from it, so less is assumed.
constexpr double longest_timed_file_ns = 200e6;
constexpr double longest_untimed_file_ns = 30e6;
constexpr double good_file_bytes = 128 << 20;

bool has_small_files(const Operator& each) {
  return (each.role == "scan" || each.role == "write") && each.files >= least_small_files &&
         each.bytes && real_of(each.bytes) < real_of(each.files) * file_worth_bytes &&
         !each.stages.empty();
}

double file_overhead_ns(const Operator& each) {
  const double files = real_of(each.files);
  // A write's timers cover no more than its commit.
  const bool is_timed = each.time_ns && each.role == "scan";
  const double spent_ns =
      is_timed ? std::min(real_of(each.time_ns), each.stages_ns()) : each.stages_ns();
  return std::min(spent_ns * files / (files + real_of(each.bytes) / file_worth_bytes),
                  files * (is_timed ? longest_timed_file_ns : longest_untimed_file_ns));
}

// Its tasks are short because its files are small.
void explain(Subject& subject, Name stage) {
  const auto former = subject.run.former_groups.find(stage);
  if (former == subject.run.former_groups.end()) {
    subject.groups_of_small_files.insert(stage);
  } else {
    subject.groups_of_small_files.insert(former->second.new_groups.begin(),
                                         former->second.new_groups.end());
  }
}

// `alike` are the operators with one role on one source.
Finding of_small_files(Subject& subject, const std::vector<const Operator*>& alike) {
  LostTime lost;
  for (const Operator* each : alike) {
    const double share = file_overhead_ns(*each) / each->stages_ns();
    for (const TaskGroup* stage : each->stages) {
      lost[stage] += share * real_of(stage->tally.total_ns);
      if (share > 0.5) explain(subject, stage->name);
    }
  }
  const Operator& worst = **std::ranges::max_element(alike, {}, &Operator::files);
  const bool writes = worst.role == "write";
  const double mean_bytes = real_of(worst.bytes) / real_of(worst.files);
  const std::int64_t suggested =
      std::max<std::int64_t>(1, whole(std::ceil(real_of(worst.bytes) / good_file_bytes)));
  Finding finding = subject.finding(worst, lost);
  finding.message = fmt::format(
      "In {}, {} of {} on average are {}{}{}, {} in all.{}", query_text(subject.run, worst.query),
      counted(*worst.files, "file"), human_bytes(mean_bytes), writes ? "written" : "read",
      worst.source.empty() ? ""
      : writes             ? " to "
                           : " from ",
      worst.source, human_bytes(real_of(worst.bytes)),
      alike.size() > 1 ? fmt::format(" The cost is that of {} such {}s.",
                                     human_count(std::ssize(alike)), worst.role)
                       : "");
  finding.evidence = {{"cause", std::string(worst.role)},   {"source", std::string(worst.source)},
                      {"query", subject.text(worst.query)}, {"files", *worst.files},
                      {"data_bytes", *worst.bytes},         {"mean_file_bytes", whole(mean_bytes)},
                      {"suggested_files", suggested},       {"operators", std::ssize(alike)}};
  finding.advice =
      fmt::format("{} about {}.", writes ? "Gather the rows, to write" : "Compact it into",
                  counted(suggested, "file"));
  return finding;
}

}  // namespace

Findings find_small_files(Subject& subject) {
  std::map<std::pair<std::string_view, std::string_view>, std::vector<const Operator*>> by_source;
  for (const Operator& each : subject.plans.operators()) {
    if (has_small_files(each))
      by_source[{each.role, each.source.empty() ? each.name : each.source}].push_back(&each);
  }
  Findings findings;
  for (const auto& [source, alike] : by_source) findings.push_back(of_small_files(subject, alike));
  return findings;
}

}  // namespace analyzer
