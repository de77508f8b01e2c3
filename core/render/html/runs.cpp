// Divides the page among several runs, and gives the verdict on them together.
#include <cmath>

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "render/html/pictures.hpp"

namespace analyzer::page {
namespace {

// Both runs of a comparison get their details, whatever they take.
constexpr std::size_t fewest_detailed_runs = 2;
// Summaries leave this much of the page to the details of the most notable runs.
constexpr std::size_t least_details_bytes = page_bytes / 5;
// Each table keeps a few rows whatever its share, so the details may overrun their bytes this far.
constexpr std::size_t spare_bytes = 500'000;

struct PageRun {
  const RunResult* run;
  Json json{};  // empty if the run is left out

  double weight() const {
    const Table* events = run->report("events");
    return static_cast<double>(events ? events->row_count + 1 : 1);
  }
};

// Puts failed runs first, then those with findings, and among equals the longest.
std::vector<PageRun*> most_notable_first(std::vector<PageRun>& runs) {
  std::vector<std::pair<std::tuple<bool, bool, double>, PageRun*>> ranked;
  for (PageRun& each : runs) {
    const RunResult& run = *each.run;
    ranked.push_back({{run.info.outcome == Outcome::failed, serious_findings(run) > 0,
                       run.overview().number("wall_ns")},
                      &each});
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.first; });
  std::vector<PageRun*> order;
  for (const auto& [rank, run] : ranked) order.push_back(run);
  return order;
}

// Half of the bytes are divided equally among the runs, and half by their numbers of events.
void add_run_details(const std::vector<PageRun*>& runs, std::size_t most_bytes, unsigned threads) {
  double all_weights = 0;
  for (const PageRun* each : runs) all_weights += each->weight();
  const double share_of_all = static_cast<double>(most_bytes) / page_bytes;
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const double share =
        (1 / static_cast<double>(runs.size()) + runs[i]->weight() / all_weights) / 2;
    const Json details = run_details_json(*runs[i]->run, share * share_of_all, threads);
    bytes += details.size();
    if (i >= fewest_detailed_runs && bytes > most_bytes + spare_bytes) return;
    runs[i]->json = merged(std::move(runs[i]->json), details);
  }
}

}  // namespace

Json runs_json(const Result& result, unsigned threads) {
  std::vector<PageRun> runs;
  if (result.base) runs.push_back({&*result.base});
  for (const RunResult& run : result.runs) runs.push_back({&run});
  std::vector<PageRun*> kept;
  std::size_t bytes = 0;
  for (PageRun* each : most_notable_first(runs)) {
    if (kept.size() >= fewest_detailed_runs && bytes > page_bytes - least_details_bytes) break;
    each->json = run_summary_json(*each->run);
    bytes += each->json.size();
    kept.push_back(each);
  }
  add_run_details(kept, bytes_left(page_bytes, bytes), threads);
  std::erase_if(runs, [](const PageRun& each) { return each.json.empty(); });
  return list(runs, [](PageRun& each) { return std::move(each.json); });
}

Json runs_verdict_json(const Result& result) {
  std::int64_t failed = 0, incomplete = 0, with_findings = 0;
  double tasks = 0, task_ns = 0;
  for (const RunResult& run : result.runs) {
    const bool has_failed = run.info.outcome == Outcome::failed;
    failed += has_failed ? 1 : 0;
    incomplete += run.info.complete ? 0 : 1;
    with_findings += !has_failed && serious_findings(run) > 0 ? 1 : 0;
    tasks += run.overview().number("tasks");
    task_ns += run.overview().number("total_ns");
  }
  const std::int64_t all = std::ssize(result.runs);
  Strings parts{count_with_noun(all, incomplete == all ? "incomplete run" : "run")};
  if (failed > 0) parts.push_back(human_count(failed) + " failed");
  if (with_findings > 0)
    parts.push_back(human_count(with_findings) + (failed > 0 ? " more" : "") + " with findings");
  std::string headline = join(parts) + ".";
  if (incomplete > 0 && incomplete < all)
    headline +=
        fmt::format(" {} {} incomplete.", human_count(incomplete), incomplete == 1 ? "is" : "are");

  Strings cautions{incomplete > 0
                       ? "An incomplete run is still going, was killed, or has a damaged "
                         "log. Its figures are partial, and are marked with ≥."
                       : ""};
  for (const InputError& error : result.errors) cautions.push_back(error.message);
  // The absence of findings is no proof that the runs were good.
  const bool needs_a_look = with_findings > 0 || incomplete > 0 || !result.errors.empty();
  const std::string work =
      fmt::format("{} took {}{} in all.", count_with_noun(std::llround(tasks), "task"),
                  incomplete > 0 ? "at least " : "", human_duration(task_ns));
  return verdict_json(headline, failed > 0 ? "critical" : (needs_a_look ? "warning" : "info"),
                      {work}, cautions);
}

}  // namespace analyzer::page
