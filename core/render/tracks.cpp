#include "render/tracks.hpp"

#include <queue>

#include "base/time_sort.hpp"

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
  if (events_) {
    spans.reserve(events_->row_count);
    for (const RowGroup& rows : events_->row_groups) read_spans(rows);
  }
  if (const Table* resources = run.report("resources")) read_resources(*resources);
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

void Tracks::read_spans(const RowGroup& rows) {
  const auto column = [&](std::string_view name) {
    return ColumnReader(*events_, rows, events_->column_at(name));
  };
  const ColumnReader kind = column("kind"), group = column("group"), resource = column("resource"),
                     start = column("start_ns"), duration = column("duration_ns"),
                     status = column("status"), repeat = column("repeat");
  InterningReader texts(*events_, rows, names);
  const auto time_in = [](ColumnReader::Stored cell) {
    return cell.type == Type::integer ? cell.bits : Span::unknown;
  };
  for (std::size_t row = 0; row < rows.row_count; ++row) {
    Value status_name;
    status.read(row, status_name);
    const auto state =
        std::ranges::find(event_status_names, optional_of<std::string_view>(status_name));
    spans.push_back(
        {time_in(start.stored(row)), std::min(time_in(duration.stored(row)), longest_ns),
         texts.name_of(kind, row), texts.name_of(group, row), texts.name_of(resource, row),
         static_cast<Status>((state - event_status_names) % std::ssize(event_status_names)),
         repeat.stored(row) == ColumnReader::Stored{1, Type::boolean}});
  }
}

void Tracks::read_resources(const Table& resources) {
  resources.for_each_row([&](Row row) {
    const auto text = optional_of<std::string_view>(row["resource"]);
    const Name name = text ? names.intern(*text) : no_name;
    resources_.resize(names.size());
    resources_[name] = row;
  });
}

void Tracks::shift_clocks(const RunResult& run) {
  is_aligned = !run.clock_leads_ns.empty();
  if (!is_aligned) return;
  std::vector<std::int64_t> leads_ns(names.size());
  for (const auto& [resource, lead_ns] : run.clock_leads_ns)
    leads_ns[names.find(resource)] = lead_ns;
  // A rank's streams take part in no collective, but they share the rank's clock.
  for (Name name = 0; name < resources_.size(); ++name) {
    const auto parent = run.clock_leads_ns.find(std::string(resources_[name].text("parent")));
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

std::vector<Lane> Tracks::lanes(const std::vector<std::uint32_t>& members,
                                const std::function<std::int64_t(const Span&)>& end_of) const {
  // The members are scattered over all spans, so sorting copies of their times is much faster.
  struct Member {
    std::int64_t start_ns, end_ns;
    std::uint32_t span;
  };
  std::vector<Member> ordered;
  ordered.reserve(members.size());
  for (const std::uint32_t i : members) ordered.push_back({spans[i].start_ns, end_of(spans[i]), i});
  // Among spans that start together, empty ones come first. Longer ones come next, since they may
  // contain the shorter ones.
  sort_by_time(std::span(ordered), &Member::start_ns, [&](const Member& each) {
    return std::tuple(each.end_ns > each.start_ns, -spans[each.span].length_ns(), each.span);
  });
  std::vector<Lane> all;
  MinHeap<std::pair<std::int64_t, std::size_t>> busy_until;
  MinHeap<std::size_t> free;
  for (const Member& member : ordered) {
    for (; !busy_until.empty() && busy_until.top().first <= member.start_ns; busy_until.pop()) {
      free.push(busy_until.top().second);
    }
    if (free.empty()) {
      free.push(all.size());
      all.emplace_back();
    }
    all[free.top()].push_back(member.span);
    busy_until.emplace(member.end_ns, free.top());
    free.pop();
  }
  return all;
}

}  // namespace analyzer
