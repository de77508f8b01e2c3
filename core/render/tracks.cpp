#include "render/tracks.hpp"

#include <queue>
#include <unordered_map>

namespace analyzer {
namespace {

// a - b, or the nearest figure that a span can have.
std::int64_t bounded_difference(std::int64_t a, std::int64_t b) {
  std::int64_t difference = 0;
  if (__builtin_sub_overflow(a, b, &difference)) difference = a > b ? INT64_MAX : INT64_MIN;
  return std::clamp(difference, -Tracks::longest_ns, Tracks::longest_ns);
}

template <class T>
using LeastFirst = std::priority_queue<T, std::vector<T>, std::greater<>>;

// The ends of one resource's members of collectives, by sync id.
using SyncEnds = std::vector<std::pair<Name, std::int64_t>>;

// How far each resource's clock is ahead of the first one's. The members of a collective end
// together, so it is the median of how much later they seem to end.
std::map<Name, std::int64_t> clock_leads(const std::map<Name, SyncEnds>& ends) {
  std::unordered_map<Name, std::vector<Name>> members;
  for (const auto& [resource, own] : ends) {
    for (const auto& [sync, end_ns] : own) members[sync].push_back(resource);
  }
  std::map<Name, std::int64_t> leads;
  std::unordered_map<Name, std::int64_t> true_ends;
  for (const auto& [first, its_ends] : ends) {
    // Those that share a collective with one whose lead is known.
    for (std::queue<Name> next({first}); !next.empty(); next.pop()) {
      if (leads.contains(next.front())) continue;
      const SyncEnds& own = ends.at(next.front());
      std::vector<std::int64_t> gaps;
      for (const auto& [sync, end_ns] : own) {
        if (true_ends.contains(sync)) gaps.push_back(bounded_difference(end_ns, true_ends[sync]));
      }
      const auto middle = gaps.begin() + std::ssize(gaps) / 2;
      std::ranges::nth_element(gaps, middle);
      const std::int64_t lead_ns = leads[next.front()] = gaps.empty() ? 0 : *middle;
      for (const auto& [sync, end_ns] : own) {
        if (!true_ends.try_emplace(sync, bounded_difference(end_ns, lead_ns)).second) continue;
        for (const Name member : members[sync]) next.push(member);
      }
    }
  }
  return leads;
}

}  // namespace

Tracks::Tracks(const RunResult& run) : events_(run.report("events")) {
  if (events_) read_spans();
  if (const Table* resources = run.report("resources")) {
    for (Row& row : rows_of(*resources)) {
      const Name name = name_of_cell(row["resource"]);
      resources_.emplace(name, std::move(row));
    }
  }
  // From the first start, which keeps the figures of the later steps small.
  const auto first = std::ranges::find_if(spans, &Span::has_start);
  if (first == spans.end()) return;
  origin_ns = first->start_ns;
  for (Span& span : spans) {
    if (span.has_start()) span.start_ns = bounded_difference(span.start_ns, origin_ns);
  }
  if (run.info.clock == Clock::per_resource) align_clocks();
  count_from_origin(run);
}

Name Tracks::name_of_cell(const Value& cell) {
  const auto text = optional_of<std::string_view>(cell);
  return text ? names.intern(*text) : no_name;
}

void Tracks::read_spans() {
  const Table& table = *events_;
  const std::size_t kind = table.column_at("kind"), group = table.column_at("group"),
                    resource = table.column_at("resource"), start = table.column_at("start_ns"),
                    duration = table.column_at("duration_ns"), status = table.column_at("status"),
                    repeat = table.column_at("repeat");
  spans.reserve(table.row_count);
  std::vector<Value> row(table.columns.size());
  const std::string_view all = table.packed_rows.bytes();
  for (std::string_view rest = all; !rest.empty();) {
    const std::size_t packed_at = all.size() - rest.size();
    table.take_row(rest, row);
    const auto state =
        std::ranges::find(event_status_names, optional_of<std::string_view>(row[status]));
    spans.push_back(
        {optional_of<std::int64_t>(row[start]).value_or(Span::unknown),
         std::min(optional_of<std::int64_t>(row[duration]).value_or(Span::unknown), longest_ns),
         packed_at, name_of_cell(row[kind]), name_of_cell(row[group]), name_of_cell(row[resource]),
         static_cast<Status>((state - event_status_names) % std::ssize(event_status_names)),
         row[repeat] == Value(true)});
  }
}

void Tracks::read(const Span& span, std::vector<Value>& row) const {
  row.resize(events_->columns.size());
  std::string_view rest = events_->packed_rows.bytes().substr(span.packed_at);
  events_->take_row(rest, row);
}

void Tracks::align_clocks() {
  const std::size_t sync_at = events_->column_at("sync_id");
  Names syncs;
  std::map<Name, SyncEnds> ends;
  std::vector<Value> row;
  for (const Span& span : spans) {
    if (!span.has_start() || !span.has_duration() || span.repeat) continue;
    read(span, row);
    if (const auto sync = optional_of<std::string_view>(row[sync_at])) {
      ends[span.resource].emplace_back(syncs.intern(*sync), span.end_ns());
    }
  }
  std::map<Name, std::int64_t> leads = clock_leads(ends);
  is_aligned = std::ranges::any_of(leads, [](const auto& each) { return each.second != 0; });
  for (Span& span : spans) {
    if (span.has_start()) span.start_ns = bounded_difference(span.start_ns, leads[span.resource]);
  }
}

void Tracks::count_from_origin(const RunResult& run) {
  std::int64_t first_ns = longest_ns;
  std::optional<std::int64_t> run_end_ns;
  const Row whole = run.overview();
  if (run.info.clock != Clock::per_resource && !is_null(whole["start_ns"])) {
    first_ns = bounded_difference(whole.integer("start_ns"), origin_ns);
    run_end_ns = first_ns + bounded_difference(whole.integer("wall_ns"), 0);
  }
  for (const Span& span : spans) {
    if (span.has_start()) first_ns = std::min(first_ns, span.start_ns);
  }
  if (__builtin_add_overflow(origin_ns, first_ns, &origin_ns)) origin_ns = 0;
  end_ns = std::max<std::int64_t>(0, bounded_difference(run_end_ns.value_or(first_ns), first_ns));
  for (Span& span : spans) {
    if (!span.has_start()) continue;
    span.start_ns = bounded_difference(span.start_ns, first_ns);
    end_ns = std::max(end_ns, span.end_ns());
  }
}

const Row* Tracks::resource(Name name) const {
  const auto found = resources_.find(name);
  return found == resources_.end() ? nullptr : &found->second;
}

std::size_t Tracks::slots_of(Name name) const {
  const Row* row = resource(name);
  return row && row->integer("slots") > 0 ? row->integer("slots") : SIZE_MAX;
}

std::string Tracks::resource_title(Name name) const {
  if (name == no_name) return "(no resource)";
  const std::string_view label = resource(name) ? resource(name)->text("label") : "";
  const std::string title(names.text(name));
  return label.empty() ? title : title + " (" + std::string(label) + ")";
}

std::vector<Lane> Tracks::lanes(std::vector<std::uint32_t> members,
                                const std::function<std::int64_t(const Span&)>& end_of) const {
  // Of two that start together, one that takes no room goes first, and otherwise the longer, as it
  // may hold the other.
  std::ranges::sort(members, {}, [&](std::uint32_t i) {
    const Span& span = spans[i];
    return std::tuple(span.start_ns, end_of(span) > span.start_ns, -span.length_ns(), i);
  });
  std::vector<Lane> all;
  LeastFirst<std::pair<std::int64_t, std::size_t>> busy_until;
  LeastFirst<std::size_t> free;
  for (const std::uint32_t member : members) {
    const Span& span = spans[member];
    for (; !busy_until.empty() && busy_until.top().first <= span.start_ns; busy_until.pop()) {
      free.push(busy_until.top().second);
    }
    if (free.empty()) {
      free.push(all.size());
      all.emplace_back();
    }
    all[free.top()].push_back(member);
    busy_until.emplace(end_of(span), free.top());
    free.pop();
  }
  return all;
}

}  // namespace analyzer
