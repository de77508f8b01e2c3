#include "reports/slice/condition.hpp"

#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "base/parse_units.hpp"

namespace analyzer {
namespace {

std::optional<long double> figure_in(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return *integer;
  const auto* text = std::get_if<std::string_view>(&value);
  if (!text) return number_of(value);
  const auto parse = [&](auto figure) -> std::optional<long double> {
    const char* end = text->data() + text->size();
    const auto parsed = std::from_chars(text->data(), end, figure);
    if (parsed.ec != std::errc() || parsed.ptr != end || !std::isfinite(figure))
      return std::nullopt;
    return figure;
  };
  const auto integer = parse(std::int64_t());
  return integer ? integer : parse(double());
}

}  // namespace

EventTest::EventTest(const Run& run, const Condition& condition)
    : run_(run), condition_(condition) {
  if (condition_.is_of_time()) {
    find_origins();
    return;
  }
  field_ = field_named(run, condition.key, "--where");
  if (condition.pattern) return;
  bound_ = bound_in_unit();
  if (!bound_ && (condition.relation != Relation::equal || !field_.unit.empty())) {
    throw error(fmt::format("'{}' is no number{}", condition.value,
                            field_.unit.empty() ? "" : " of " + field_.unit));
  }
}

std::runtime_error EventTest::error(std::string_view cause) const {
  return std::runtime_error(fmt::format("--where '{}': {}", condition_.text, cause));
}

std::optional<long double> EventTest::bound_in_unit() const {
  const std::string& text = condition_.value;
  if (const auto bare = figure_in(std::string_view(text))) return bare;
  if (field_.unit == "bytes") return bytes_of(text);
  const auto seconds = field_.unit == "ns" ? parse_seconds(text) : std::nullopt;
  return seconds ? std::optional(std::round(*seconds * 1e9)) : std::nullopt;
}

void EventTest::find_origins() {
  const bool has_one_clock = run_.info.clock != Clock::per_resource;
  for (std::size_t row = 0; row < run_.events.size(); ++row) {
    const Event event = run_.events[row];
    if (!event.start_ns) continue;
    std::int64_t& origin_ns =
        origins_ns_.try_emplace(has_one_clock ? no_name : event.resource, INT64_MAX).first->second;
    origin_ns = std::min(origin_ns, *event.start_ns);
  }
  if (origins_ns_.empty() && run_.events.size() > 0)
    throw error("the input records no start times");
  if (has_one_clock && run_.info.start_ns) origins_ns_[no_name] = *run_.info.start_ns;
  const auto is_date = [](const std::optional<Moment>& moment) {
    return moment && moment->is_date;
  };
  if (run_.info.clock == Clock::relative && (is_date(condition_.from) || is_date(condition_.to))) {
    throw error("the input records no dates, so give a time since its start, such as 90s");
  }
}

long double EventTest::time_of(Moment moment, const Event& event) const {
  const Name clock = run_.info.clock == Clock::per_resource ? event.resource : no_name;
  return static_cast<long double>(moment.ns) + (moment.is_date ? 0 : origins_ns_.at(clock));
}

bool EventTest::relates(long double figure, long double bound) const {
  switch (condition_.relation) {
    case Relation::less:
      return figure < bound;
    case Relation::at_most:
      return figure <= bound;
    case Relation::greater:
      return figure > bound;
    case Relation::at_least:
      return figure >= bound;
    default:
      return figure == bound;
  }
}

bool EventTest::holds_in_time(const Event& event) const {
  if (!event.start_ns) return false;
  const long double start_ns = *event.start_ns;
  const long double end_ns = start_ns + event.duration_ns.value_or(0);
  const auto &from = condition_.from, &to = condition_.to;
  if (condition_.key != "time")
    return relates(condition_.key == "start" ? start_ns : end_ns, time_of(*from, event));
  // One that ends as the window starts took none of its time.
  return (!from || end_ns > time_of(*from, event) || start_ns == time_of(*from, event)) &&
         (!to || start_ns < time_of(*to, event));
}

bool EventTest::holds_for(const Value& value) const {
  if (is_null(value)) return false;
  if (condition_.pattern) return condition_.pattern->find_in(value_as_text(value)).has_value();
  const auto* text = std::get_if<std::string_view>(&value);
  // "query=24" is short for "query=query 24", and "stage=5" for all attempts, such as "stage 5.0".
  const std::string& key = condition_.key;
  const bool repeats_key =
      text && text->starts_with(key) && text->substr(key.size()).starts_with(' ');
  const Value bare = repeats_key ? Value(text->substr(key.size() + 1)) : value;
  if (text && condition_.relation == Relation::equal) {
    const auto number = std::get<std::string_view>(bare);
    return *text == condition_.value || number == condition_.value ||
           (repeats_key && number.starts_with(condition_.value + '.'));
  }
  const auto figure = figure_in(bare);
  return figure && bound_ && relates(*figure, *bound_);
}

bool EventTest::holds(Event event, std::size_t row) const {
  if (condition_.is_of_time()) return holds_in_time(event);
  if (holds_for(field_.of(event, row))) return true;
  if (field_.owner == Field::Owner::resource) {
    event.resource = run_.resource(event.resource).parent;
    return holds_for(field_.of(event, row));
  }
  const auto holds_above = [&](Name above) { return holds_for(field_.of({.group = above}, row)); };
  return goes_by_group() &&
         run_.nearest_group(run_.group(event.group).parent, holds_above) != no_name;
}

bool EventTest::passes(const Event& event, std::size_t row) const {
  return holds(event, row) != condition_.is_negated;
}

}  // namespace analyzer
