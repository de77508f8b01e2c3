// Builds the data of the page's pictures, reduced to fit the page's size limit. A function returns
// JSON's null if the run has nothing to draw in that picture.
//
// Each picture has a budget, keeps what matters most within it, and says on the page what it left
// out. The timeline and the table of events choose by Ranking. The other pictures prefer what a
// finding names, and then what is costliest. Busy slots, histograms and heat maps count every
// event, including those that the timeline leaves out.
#pragma once

#include <cmath>

#include "render/html/page_json.hpp"
#include "render/tracks.hpp"

namespace analyzer::page {

// This limit on the data keeps a page, with its script, under 20 MB.
constexpr std::size_t page_bytes = 19'000'000;

struct RunView {
  const RunResult& run;
  const Tracks& tracks;
  double share;  // this run's share of the page, from 0 to 1

  // Returns this run's share of a limit for the `whole` page, but at least `least`.
  std::size_t budget(double whole, double least) const {
    return static_cast<std::size_t>(std::max(std::round(whole * share), least));
  }
  bool has_finding_on(std::string_view resource) const {
    return std::ranges::any_of(run.findings,
                               [&](const Finding& each) { return each.resource == resource; });
  }
};

// Counts the findings that are warnings or critical.
inline std::int64_t serious_findings(const RunResult& run) {
  return std::ranges::count_if(run.findings,
                               [](const Finding& each) { return each.severity > Severity::info; });
}

// The groups that the page knows by name and number, costliest first.
struct GroupList {
  explicit GroupList(const RunView& view);

  std::vector<std::uint32_t> numbers;  // indexed by Name; counts from 1, and 0 is "not listed"
  Json names;
};

// Orders events by importance: the slowest, the failed, the markers, and then the longest.
class Ranking {
 public:
  explicit Ranking(const Tracks& tracks);

  bool is_before(std::uint32_t a, std::uint32_t b) const;
  // Returns the most important spans in order, as many as the table of events could ever list.
  std::vector<std::uint32_t> first(const RunView& view) const;
  bool must_be_kept(std::uint32_t span) const { return is_always_kept(classes_[span]); }

 private:
  enum class Class : std::uint8_t { slowest, slowest_of_group, failed, unusual, ordinary };

  static bool is_always_kept(Class of_span) { return of_span <= Class::failed; }

  const std::vector<Span>& spans_;
  std::vector<Class> classes_;
};

struct Timeline {
  Json json = "null";
  std::vector<std::int32_t> marks;  // the number of each span's mark, or -1
};

Timeline timeline_of(const RunView& view, const GroupList& groups, const Ranking& ranking);
// Returns those rows of `events` from Ranking::first() that fit in `most_bytes`, with their marks.
Json listed_events(const RunView& view, const Ranking& ranking,
                   const std::vector<std::uint32_t>& ranked, const Timeline& timeline,
                   std::size_t most_bytes, unsigned threads);

Json distributions_of(const RunView& view);
Json heat_map_of(const RunView& view);
Json links_of(const RunView& view);
Json parts_of(const RunView& view);
Json plans_of(const RunView& view);

// Returns the type `Finding` for each row of `findings` or `finding_changes`. With the `run` that
// the rows belong to, it adds the evidence.
Json findings_json(const std::vector<Row>& rows, const RunResult* run);
// These return the types `RunSummary` and `RunDetails`. `share` is as in RunView.
Json run_summary_json(const RunResult& run);
Json run_details_json(const RunResult& run, double share, unsigned threads);

// Returns the runs, with the base of a comparison first. If they do not all fit the page, the
// least notable lose their details, and then are left out.
Json runs_json(const Result& result, unsigned threads);
// Returns the `Verdict` on several runs together.
Json runs_verdict_json(const Result& result);

// Tables that would exceed `most_bytes` keep only their first rows.
Json fleet_json(const Result& fleet, std::size_t most_bytes);

}  // namespace analyzer::page
