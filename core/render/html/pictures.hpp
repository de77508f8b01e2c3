// What the page draws of one run, reduced to what fits in it. Each gives null where the run has
// nothing to draw.
#pragma once

#include "render/html/page_json.hpp"
#include "render/tracks.hpp"

namespace analyzer::page {

struct RunView {
  const RunResult& run;
  const Tracks& tracks;
  double share;  // of the page's room, which several runs divide

  // So much of what a page of one run has room for, but no less than `least`.
  std::size_t room(double whole, double least) const {
    return static_cast<std::size_t>(std::max(whole * share, least));
  }
  bool is_blamed(std::string_view resource) const {
    return std::ranges::any_of(run.findings,
                               [&](const Finding& each) { return each.resource == resource; });
  }
};

// The groups that the page knows by name and number, costliest first.
struct GroupList {
  explicit GroupList(const RunView& scene);

  std::vector<std::uint32_t> numbers;  // by name, from 1; 0 for the rest
  Json names;
};

// Which events matter most: the slowest, the failed, the markers, and then the longest.
class Ranking {
 public:
  explicit Ranking(const Tracks& tracks);

  bool is_before(std::uint32_t a, std::uint32_t b) const;
  bool must_be_kept(std::uint32_t span) const { return classes_[span] <= Class::failed; }

 private:
  enum class Class : std::uint8_t { slowest, slowest_of_group, failed, unusual, ordinary };

  const std::vector<Span>& spans_;
  std::vector<Class> classes_;
};

struct Timeline {
  Json json = "null";
  std::vector<std::int32_t> marks;  // the number of each span's mark, or -1
};

Timeline timeline_of(const RunView& scene, const GroupList& groups, const Ranking& ranking);
// The table `events`, and the mark of each of its rows. The rows that matter take up to
// `most_bytes`.
Json listed_events(const RunView& scene, const Ranking& ranking, const Timeline& timeline,
                   std::size_t most_bytes);

Json distributions_of(const RunView& scene);
Json heat_map_of(const RunView& scene);
Json links_of(const RunView& scene);
Json parts_of(const RunView& scene);
Json plans_of(const RunView& scene);

}  // namespace analyzer::page
