#include "render/tracks.hpp"

#include <queue>
#include <unordered_map>

namespace analyzer {
namespace {

// Returns a - b, clamped to plus or minus Tracks::longest_ns.
std::int64_t bounded_difference(std::int64_t a, std::int64_t b) {
  std::int64_t difference = 0;
  if (__builtin_sub_overflow(a, b, &difference)) difference = a > b ? INT64_MAX : INT64_MIN;
  return std::clamp(difference, -Tracks::longest_ns, Tracks::longest_ns);
}

template <class T>
using MinHeap = std::priority_queue<T, std::vector<T>, std::greater<>>;

}  // namespace

Tracks::Tracks(const RunResult& run) : events_(run.report("events")) {
  if (events_) read_spans();
  if (const Table* resources = run.report("resources")) {
    for (const Row& row : resources->rows()) resources_.emplace(name_of_cell(row["resource"]), row);
  }
  // Subtract the first start now, so that the later steps work with small numbers.
  const auto first = std::ranges::find_if(spans, &Span::has_start);
  if (first == spans.end()) return;
  origin_ns = first->start_ns;
  for (Span& span : spans) {
    if (span.has_start()) span.start_ns = bounded_difference(span.start_ns, origin_ns);
  }
  shift_clocks(run);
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
  table.for_each_row([&](Row row) {
    const auto state =
        std::ranges::find(event_status_names, optional_of<std::string_view>(row[status]));
    spans.push_back(
        {optional_of<std::int64_t>(row[start]).value_or(Span::unknown),
         std::min(optional_of<std::int64_t>(row[duration]).value_or(Span::unknown), longest_ns),
         name_of_cell(row[kind]), name_of_cell(row[group]), name_of_cell(row[resource]),
         static_cast<Status>((state - event_status_names) % std::ssize(event_status_names)),
         row[repeat] == Value(true)});
  });
}

void Tracks::shift_clocks(const RunResult& run) {
  is_aligned = !run.clock_leads_ns.empty();
  std::vector<std::int64_t> leads_ns(names.size());
  for (const auto& [resource, lead_ns] : run.clock_leads_ns)
    leads_ns[names.find(resource)] = lead_ns;
  // A rank's streams take part in no collective, but they share the rank's clock.
  for (const auto& [name, row] : resources_) {
    const auto parent = run.clock_leads_ns.find(std::string(row.text("parent")));
    if (leads_ns[name] == 0 && parent != run.clock_leads_ns.end()) leads_ns[name] = parent->second;
  }
  for (Span& span : spans) {
    if (span.has_start())
      span.start_ns = bounded_difference(span.start_ns, leads_ns[span.resource]);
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

Row Tracks::resource(Name name) const {
  const auto found = resources_.find(name);
  return found == resources_.end() ? Row() : found->second;
}

std::size_t Tracks::slots_of(Name name) const {
  const std::int64_t slots = resource(name).integer("slots");
  return slots > 0 ? slots : SIZE_MAX;
}

std::string Tracks::resource_title(Name name) const {
  if (name == no_name) return "(no resource)";
  const std::string_view label = resource(name).text("label");
  const std::string title(names.text(name));
  return label.empty() ? title : title + " (" + std::string(label) + ")";
}

std::vector<Lane> Tracks::lanes(std::vector<std::uint32_t> members,
                                const std::function<std::int64_t(const Span&)>& end_of) const {
  // Among spans that start together, empty ones come first. Longer ones come next, since they may
  // contain the shorter ones.
  std::ranges::sort(members, {}, [&](std::uint32_t i) {
    const Span& span = spans[i];
    return std::tuple(span.start_ns, end_of(span) > span.start_ns, -span.length_ns(), i);
  });
  std::vector<Lane> all;
  MinHeap<std::pair<std::int64_t, std::size_t>> busy_until;
  MinHeap<std::size_t> free;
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
