// Builds the timeline. Each event that has a start becomes a mark, packed into about ten bytes.
#include <cmath>
#include <set>

#include <boost/unordered/unordered_flat_map.hpp>

#include "render/html/pictures.hpp"

namespace analyzer::page {
namespace {

// Appends five bits per character, lowest first. The last character comes from its own alphabet.
void append_packed(std::string& text, std::uint64_t number) {
  constexpr std::string_view last = "0123456789ABCDEFGHIJKLMNOPQRSTUV";
  constexpr std::string_view more = "abcdefghijklmnopqrstuvwxyzWXYZ-_";
  for (; number >= 32; number /= 32) text += more[number % 32];
  text += last[number];
}

// The events of one kind on one resource.
struct Track {
  Name resource = no_name;
  Name kind = no_name;
  bool is_pool = false;  // shared by the resources that get no track of their own
  std::vector<std::uint32_t> spans;
};

class MarkWriter {
 public:
  MarkWriter(const RunView& view, const GroupList& groups)
      : view_(view), tracks_(view.tracks), groups_(groups) {}

  Timeline write(const Ranking& ranking) && {
    std::vector<std::uint32_t> drawn;
    for (std::uint32_t i = 0; i < tracks_.spans.size(); ++i) {
      if (tracks_.spans[i].has_start()) drawn.push_back(i);
    }
    const auto is_task = [&](std::uint32_t i) {
      return tracks_.spans[i].kind == tracks_.task_kind;
    };
    const auto placed_tasks = static_cast<std::size_t>(std::ranges::count_if(drawn, is_task));
    const std::size_t all_tasks = std::ranges::count(tracks_.spans, tracks_.task_kind, &Span::kind);
    if (drawn.empty() || (placed_tasks == 0 && all_tasks > 0)) return {};

    const std::size_t placed = drawn.size();
    const Json busy_of_rest = drop_least_important(drawn, ranking);
    choose_tick(drawn);
    timeline_.marks.assign(tracks_.spans.size(), -1);
    const Json described =
        list(tracks_of(drawn), [&](const Track& track) { return write_track(track); });
    timeline_.json = object({{"origin", json(tracks_.origin_ns)},
                             {"end", json(static_cast<double>(tracks_.end_ns))},
                             {"tick", json(static_cast<double>(tick_ns_))},
                             {"aligned", json(tracks_.is_aligned)},
                             {"overlaps", json(overlaps_)},
                             {"drawn", count(drawn.size())},
                             {"placed", count(placed)},
                             {"unplaced", unplaced()},
                             {"tracks", described},
                             {"marks", '"' + packed_ + '"'},
                             {"busyOfRest", busy_of_rest},
                             {"held", held_slots()},
                             {"path", critical_path()}});
    return std::move(timeline_);
  }

 private:
  // An unfinished event with no duration lasts until the end of the run.
  std::int64_t end_of(const Span& span) const {
    if (span.kind == tracks_.marker_kind) return span.start_ns;
    return !span.has_duration() && span.status == Status::unfinished ? tracks_.end_ns
                                                                     : span.end_ns();
  }

  Json unplaced() const {
    std::map<std::string_view, std::pair<std::int64_t, std::int64_t>> by_kind;
    for (const Span& span : tracks_.spans) {
      if (span.has_start()) continue;
      auto& [events, failed] = by_kind[tracks_.names.text(span.kind)];
      ++events;
      failed += span.status == Status::failed ? 1 : 0;
    }
    std::vector<Json> kinds;
    for (const auto& [kind, each] : by_kind)
      kinds.push_back(cells({kind, each.first, each.second}));
    return list(kinds);
  }

  // Removes the least important events from `drawn` if there are too many. Returns how many of the
  // removed tasks ran at once, on average, in equal intervals of the run.
  Json drop_least_important(std::vector<std::uint32_t>& drawn, const Ranking& ranking) const {
    constexpr std::size_t intervals = 2000;
    const auto most = std::max<std::ptrdiff_t>(
        static_cast<std::ptrdiff_t>(view_.budget(1.1e6, 1000)),
        std::ranges::count_if(drawn, [&](std::uint32_t i) { return ranking.must_be_kept(i); }));
    if (std::ssize(drawn) <= most) return "[]";
    std::ranges::nth_element(drawn, drawn.begin() + most, [&](std::uint32_t a, std::uint32_t b) {
      return ranking.is_before(a, b);
    });
    // Record the change from each interval to the next. A running sum then yields the levels.
    std::vector<double> changes(intervals + 2);
    const auto change = [&](std::int64_t time_ns, double by) {
      const double at =
          static_cast<double>(time_ns) / static_cast<double>(tracks_.end_ns + 1) * intervals;
      const auto interval = static_cast<std::size_t>(at);
      changes[interval] += by * (1 - (at - std::floor(at)));
      changes[interval + 1] += by * (at - std::floor(at));
    };
    std::sort(drawn.begin() + most, drawn.end());
    for (const std::uint32_t i : std::span(drawn).subspan(most)) {
      const Span& span = tracks_.spans[i];
      if (span.kind != tracks_.task_kind || span.repeat || view_.run.info.tasks_nest) continue;
      change(span.start_ns, 1);
      change(end_of(span), -1);
    }
    drawn.resize(most);
    std::vector<Json> levels;
    for (double level = 0; levels.size() < intervals;) {
      level += changes[levels.size()];
      levels.push_back(json(std::round(std::max(level, 0.0) * 100) / 100));
    }
    return list(levels);
  }

  // If there are many marks, rounds times to a power of ten that leaves the median about 4 digits.
  void choose_tick(const std::vector<std::uint32_t>& drawn) {
    if (drawn.size() <= view_.budget(100'000, 1000)) return;
    std::vector<std::int64_t> lengths;
    for (const std::uint32_t i : drawn) lengths.push_back(tracks_.spans[i].length_ns());
    const auto middle = lengths.begin() + std::ssize(lengths) / 2;
    std::ranges::nth_element(lengths, middle);
    while (tick_ns_ * 10 <= *middle / 1000) tick_ns_ *= 10;
  }

  // Chooses the resources that get their own track, as far as their names fit the page. Resources
  // with failures come first, and then the busiest.
  std::vector<bool> resources_with_tracks(const std::vector<std::uint32_t>& drawn) const {
    using Weight = std::pair<bool, double>;
    std::vector<std::optional<Weight>> weights(tracks_.names.size());
    for (const std::uint32_t i : drawn) {
      const Span& span = tracks_.spans[i];
      const auto [has_failed, time_ns] = weights[span.resource].value_or(Weight());
      weights[span.resource] = Weight(has_failed || span.status == Status::failed,
                                      time_ns + static_cast<double>(span.length_ns()));
    }
    std::vector<std::pair<Weight, Name>> order;
    for (Name name = 0; name < weights.size(); ++name) {
      if (weights[name]) order.emplace_back(*weights[name], name);
    }
    std::ranges::sort(order, std::greater());
    std::vector<bool> kept(tracks_.names.size());
    std::size_t bytes = 0;
    for (const auto& [weight, name] : order) {
      bytes += tracks_.resource_title(name).size() + sizeof R"(["",null,null,"task",10])";
      kept[name] = bytes <= view_.budget(1.5e6, 5e3);
    }
    return kept;
  }

  std::vector<Track> tracks_of(const std::vector<std::uint32_t>& drawn) const {
    const std::vector<bool> has_track = resources_with_tracks(drawn);
    std::vector<Track> all;
    boost::unordered_flat_map<std::tuple<bool, Name, Name>, std::size_t> numbers;
    for (const std::uint32_t i : drawn) {
      const Span& span = tracks_.spans[i];
      const bool is_marker = span.kind == tracks_.marker_kind;
      const bool is_pool = !is_marker && !has_track[span.resource];
      const Name resource = is_marker || is_pool ? no_name : span.resource;
      const auto [number, is_new] = numbers.try_emplace({is_pool, resource, span.kind}, all.size());
      if (is_new) all.push_back({resource, span.kind, is_pool});
      all[number->second].spans.push_back(i);
    }
    order_tracks(all);
    return all;
  }

  // Sorts by resource name, or by first start if resources come and go after a few tasks.
  void order_tracks(std::vector<Track>& all) const {
    constexpr std::size_t few_tasks = 4;
    std::vector<std::int64_t> arrivals(tracks_.names.size(), INT64_MAX);
    std::size_t spans = 0, resources = 0;
    for (const Track& track : all) {
      spans += track.spans.size();
      std::int64_t& first_ns = arrivals[track.resource];
      if (first_ns == INT64_MAX) ++resources;
      for (const std::uint32_t i : track.spans)
        first_ns = std::min(first_ns, tracks_.spans[i].start_ns);
    }
    const bool by_arrival = spans < few_tasks * resources;
    const Names& names = tracks_.names;
    std::ranges::sort(all, [&](const Track& a, const Track& b) {
      if ((a.resource == no_name) != (b.resource == no_name)) return b.resource == no_name;
      if (by_arrival && arrivals[a.resource] != arrivals[b.resource]) {
        return arrivals[a.resource] < arrivals[b.resource];
      }
      if (a.resource != b.resource)
        return natural_less(names.text(a.resource), names.text(b.resource));
      return std::tuple(a.is_pool, a.kind != tracks_.task_kind, names.text(a.kind)) <
             std::tuple(b.is_pool, b.kind != tracks_.task_kind, names.text(b.kind));
    });
  }

  // Packs each lane as its number of marks, followed by each mark's gap, length and style.
  Json write_track(const Track& track) {
    const auto lanes = tracks_.lanes(track.spans, [&](const Span& span) { return end_of(span); });
    std::vector<Span> spans;
    for (const Lane& lane : lanes) {
      append_packed(packed_, lane.size());
      std::int64_t last_end = 0;
      // A lane's spans lie all over memory. Copying them first lets their cache misses overlap.
      spans.clear();
      for (const std::uint32_t i : lane) spans.push_back(tracks_.spans[i]);
      for (const std::uint32_t i : lane) timeline_.marks[i] = next_mark_++;
      for (const Span& span : spans) {
        const std::int64_t start = span.start_ns / tick_ns_, end = end_of(span) / tick_ns_;
        append_packed(packed_, start - std::exchange(last_end, end));
        append_packed(packed_, end - start);
        append_packed(packed_, std::uint64_t{groups_.numbers[span.group]} * 8 +
                                   (span.repeat ? 4 : 0) + static_cast<int>(span.status));
      }
    }
    const Row row = track.resource == no_name ? Row() : tracks_.resource(track.resource);
    overlaps_ = overlaps_ || (track.kind == tracks_.task_kind &&
                              lanes.size() > tracks_.slots_of(track.resource));
    const Value label = track.is_pool ? Value(std::string_view("(other resources)")) : row["label"];
    return cells({tracks_.names.value(track.resource), label, row["parent"],
                  tracks_.names.value(track.kind), std::ssize(lanes)});
  }

  double from_origin(const Value& time_ns) const {
    const auto ns = static_cast<long double>(optional_of<std::int64_t>(time_ns).value_or(0));
    return static_cast<double>(ns - static_cast<long double>(tracks_.origin_ns));
  }

  // Returns how many slots the run held, as pairs of a time and a level. A parent, such as a host,
  // is skipped so that its children are not counted twice.
  Json held_slots() const {
    const Table* resources = view_.run.report("resources");
    if (!resources || view_.run.info.clock == Clock::per_resource) return "[]";
    std::vector<Row> rows = resources->rows();
    std::erase_if(rows, [](const Row& each) { return is_null(each["lifetime_ns"]); });
    std::set<std::string_view> parents;
    for (const Row& each : rows) parents.insert(each.text("parent"));
    std::map<double, double> changes;
    for (const Row& each : rows) {
      if (parents.contains(each.text("resource")) || each.number("slots") <= 0) continue;
      const double start_ns = from_origin(each["lifetime_start_ns"]);
      changes[start_ns] += each.number("slots");
      changes[start_ns + std::max(each.number("lifetime_ns"), 0.0)] -= each.number("slots");
    }
    if (changes.size() > view_.budget(20'000, 200)) return "[]";
    std::vector<Json> steps;
    double level = 0;
    for (const auto& [time_ns, change] : changes)
      steps.push_back(cells({time_ns, level += change}));
    return list(steps);
  }

  // Returns the steps of the critical path, or only the longest if there are too many.
  Json critical_path() const {
    const Table* path = view_.run.report("critical_path");
    if (!path) return "null";
    std::vector<Row> steps = path->rows();
    std::erase_if(steps, [](const Row& each) { return is_null(each["start_ns"]); });
    const std::size_t total = steps.size();
    std::ranges::stable_sort(steps, std::greater(),
                             [](const Row& each) { return each.integer("duration_ns"); });
    steps.resize(std::min(total, view_.budget(5000, 100)));
    const auto step_json = [&](const Row& each) {
      return cells({from_origin(each["start_ns"]), each.number("duration_ns"),
                    each.number("queue_ns"), each["group"], each["kind"]});
    };
    return object({{"steps", list(steps, step_json)}, {"total", count(total)}});
  }

  const RunView& view_;
  const Tracks& tracks_;
  const GroupList& groups_;
  Timeline timeline_;
  std::int64_t tick_ns_ = 1;
  bool overlaps_ = false;
  std::string packed_;
  std::int32_t next_mark_ = 0;
};

}  // namespace

Timeline timeline_of(const RunView& view, const GroupList& groups, const Ranking& ranking) {
  return MarkWriter(view, groups).write(ranking);
}

}  // namespace analyzer::page
