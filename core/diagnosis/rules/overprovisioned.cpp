// The rule `overprovisioned` looks for tasks that requested far more cores or memory than they
// used. It reports them only if half of the request would have covered the task that used most.
// It judges the memory of resources in the same way, in one finding for each kind of resource.
//
// A smaller request saves capacity and not time. So that the finding can be ranked with the others,
// its cost is the wall time multiplied by the share of all reserved capacity that was not needed.
#include <map>

#include "diagnosis/request_size.hpp"
#include "diagnosis/rule_context.hpp"
#include "reports/shortage.hpp"

namespace analyzer {
namespace {

// Using more than this share of the requested cores is normal for tasks that also do I/O.
constexpr double max_core_use = 0.4;
// Fewer tasks than this count only if they ran for long, since a short task is mostly start-up.
constexpr std::int64_t min_reservations = 3;
constexpr double min_lone_reservation_ns = 60e9;
// A resource's peak comes from occasional samples, and a heap takes a while to fill. The peaks of a
// kind of resource are trusted only if one of them lived this long.
constexpr double min_sampled_lifetime_ns = 60e9;
// A resource also holds cores, which stay in use. Memory is about a third of a machine's price.
constexpr double memory_share_of_resource = 1.0 / 3;
// A smaller saving is not worth a change. Tasks save it together, as the jobs of an array do.
constexpr double min_spare_bytes = 1 << 30;

// How many cores, or how much memory, a set of events or resources requested and used.
struct Reservation {
  Name group = no_name;
  std::string noun;
  std::int64_t count = 0;
  double duration_ns = 0;
  double reserved = 0;  // the request multiplied by time
  double peak = 0;      // the use that a request must cover
  double cpu_ns = 0;
  bool is_of_resources = false;

  double request() const { return reserved / duration_ns; }
};

Reservation reservation_of(const RuleContext& context, const EventsWithMetric& events,
                           MetricId requested) {
  Reservation reservation{events.group ? events.group->name : no_name,
                          events.group ? context.terms.task : context.text(events.kind),
                          std::ssize(events.rows)};
  for (const std::uint32_t row : events.rows) {
    reservation.duration_ns += context.duration_ns(row);
    reservation.reserved += context.duration_ns(row) * context.metric_value(row, requested);
  }
  return reservation;
}

// Returns the events that have both metrics and a duration above zero.
std::vector<EventsWithMetric> events_with_both(const RuleContext& context, MetricId requested,
                                               MetricId used) {
  std::vector<EventsWithMetric> all = context.events_with_metric(requested);
  for (EventsWithMetric& events : all) {
    std::erase_if(events.rows, [&](std::uint32_t row) {
      return is_null(context.run.measure(row, used)) || context.duration_ns(row) == 0;
    });
  }
  std::erase_if(all, [](const EventsWithMetric& events) { return events.rows.empty(); });
  return all;
}

std::vector<Reservation> core_reservations(const RuleContext& context) {
  const auto requested = context.run.known_metric(well_known::requested_cores);
  const auto cpu_time = context.run.known_metric(well_known::cpu_time);
  if (!requested || !cpu_time ||
      context.run.info.attributes.contains(well_known::cpu_time_is_partial))
    return {};
  std::vector<Reservation> found;
  for (EventsWithMetric& events : events_with_both(context, *requested, *cpu_time)) {
    std::erase_if(events.rows,
                  [&](std::uint32_t row) { return context.metric_value(row, *requested) <= 1; });
    if (events.rows.empty()) continue;
    Reservation& reservation = found.emplace_back(reservation_of(context, events, *requested));
    const double mean_ns = reservation.duration_ns / static_cast<double>(reservation.count);
    for (const std::uint32_t row : events.rows) {
      const double cpu_ns = context.metric_value(row, *cpu_time);
      reservation.cpu_ns += cpu_ns;
      // Count a task as at least half the mean duration, so that a brief burst is not the peak.
      reservation.peak =
          std::max(reservation.peak, cpu_ns / std::max(context.duration_ns(row), mean_ns / 2));
    }
    reservation.peak = std::max(reservation.peak, reservation.cpu_ns / reservation.duration_ns);
  }
  // For a group that has only totals, the mean use stands in for the peak.
  for (const TaskGroup& group : context.analysis.task_groups()) {
    const auto cpu_ns = number_of(find_measure(context.run.group(group.name).measures, cpu_time));
    if (group.q1_ns || !cpu_ns || group.totals.total_ns <= 0) continue;
    const double total_ns = to_double(group.totals.total_ns);
    found.push_back({group.name, context.terms.task, clamp_to_int64(group.totals.count.value_or(0)),
                     total_ns, to_double(group.totals.core_ns), *cpu_ns / total_ns, *cpu_ns});
  }
  return found;
}

std::vector<Reservation> memory_reservations(const RuleContext& context) {
  const auto requested = context.run.known_metric(well_known::requested_memory);
  const auto peak = context.run.known_metric(well_known::peak_memory);
  if (!requested || !peak) return {};
  std::vector<Reservation> found;
  for (const EventsWithMetric& events : events_with_both(context, *requested, *peak)) {
    Reservation& reservation = found.emplace_back(reservation_of(context, events, *requested));
    for (const std::uint32_t row : events.rows) {
      reservation.peak = std::max(reservation.peak, context.metric_value(row, *peak));
    }
  }
  return found;
}

// Returns one reservation for each kind of resource.
std::vector<Reservation> resource_reservations(const RuleContext& context) {
  const Run& run = context.run;
  const auto requested = run.known_metric(well_known::requested_memory);
  const auto peak = run.known_metric(well_known::peak_memory);
  if (!requested || !peak) return {};
  // A floating-point sum depends on its order, and the order of resources depends on threads.
  std::map<std::string_view, const Resource*> by_name;
  for (const auto& [name, resource] : run.resources) by_name[run.names.text(name)] = &resource;
  std::map<std::string, Reservation> by_kind;
  std::set<std::string> long_lived;
  for (const auto& [name, resource] : by_name) {
    const double request = number_of(find_measure(resource->measures, requested)).value_or(0);
    const double used = number_of(find_measure(resource->measures, peak)).value_or(0);
    const double lived_ns = to_double(lifetime_ns(*resource));
    if (request <= 0 || used <= 0 || lived_ns <= 0) continue;
    const std::string kind = resource->kind == no_name ? "resource" : context.text(resource->kind);
    Reservation& all =
        by_kind.try_emplace(kind, Reservation{.noun = kind, .is_of_resources = true}).first->second;
    ++all.count;
    all.duration_ns += lived_ns;
    all.reserved += lived_ns * request;
    all.peak = std::max(all.peak, used);
    if (lived_ns >= min_sampled_lifetime_ns) long_lived.insert(kind);
  }
  std::vector<Reservation> found;
  for (const std::string& kind : long_lived) found.push_back(by_kind[kind]);
  return found;
}

// Returns the groups in which memory ran out or data was spilled. Their recorded peaks miss what
// they really needed. Events that are not tasks count as the group no_name.
std::set<Name> groups_short_of_memory(const RuleContext& context) {
  std::set<Name> groups;
  const auto add = [&](std::size_t row) {
    const Event event = context.run.events[row];
    groups.insert(context.analysis.is_task(event) ? context.cohorts.judged_group(event.group)->name
                                                  : no_name);
  };
  for (const auto& [row, shortage] : events_that_ran_short(context.analysis)) {
    if (shortage == "memory") add(row);
  }
  const auto spilled = context.run.known_metric(well_known::spilled_bytes);
  for (std::size_t row = 0; spilled && row < context.run.events.size(); ++row) {
    if (context.metric_value(row, spilled) > 0) add(row);
  }
  return groups;
}

// The finding's share is the unneeded reservation divided by everything that the run reserved.
Finding spare_finding(const RuleContext& context, const Reservation& own, double suggested,
                      double all_reserved) {
  const double spare = own.reserved - suggested * own.duration_ns;
  const double weight = own.is_of_resources ? memory_share_of_resource : 1;
  return context.finding(own.group, context.wall_ns * weight * spare / all_reserved);
}

Usage usage_of(const RuleContext& context, const Reservation& own) {
  return context.usage_of(own.group == no_name ? own.noun : context.text(own.group));
}

bool has_partial_usage(const RuleContext& context, const Reservation& own) {
  return !context.run.attribute_text(context.run.group(own.group), "usage_is_partial").empty();
}

double all_reserved(const std::vector<Reservation>& reservations) {
  double sum = 0;
  for (const Reservation& each : reservations) sum += each.reserved;
  return sum;
}

void add_spare_cores(const RuleContext& context, Findings& findings) {
  const std::vector<Reservation> reservations = core_reservations(context);
  const double all =
      std::max(all_reserved(reservations), to_double(context.analysis.all_tasks().core_ns));
  for (const Reservation& each : reservations) {
    if (each.count < min_reservations && each.duration_ns < min_lone_reservation_ns) continue;
    if (each.cpu_ns > each.reserved * max_core_use || has_partial_usage(context, each)) continue;
    const Usage usage = usage_of(context, each);
    const double suggested = sized_or(sized_cores(usage), cores_to_request(each.peak));
    if (suggested > each.request() / 2 + 0.01) continue;
    Finding& finding = findings.emplace_back(spare_finding(context, each, suggested, all));
    const double used = each.cpu_ns / each.duration_ns;
    finding.message = fmt::format(
        "{} asked for {:.3g} cores and used {:.2f} on average, which left {} of core time unused.",
        count_with_noun(each.count, each.noun), each.request(), used,
        human_duration(each.reserved - each.cpu_ns));
    finding.evidence = {{"cause", "cores"},
                        {"events", each.count},
                        {"requested_cores", rounded(each.request())},
                        {"mean_used_cores", rounded(used)},
                        {"peak_used_cores", rounded(each.peak)},
                        {"suggested_cores", round_to_int64(suggested)},
                        {"unused_core_ns", round_to_int64(each.reserved - each.cpu_ns)}};
    finding.advice = "Request " + count_with_noun(round_to_int64(suggested), "core") + ".";
    finding.suggestions = {
        request_change(usage, well_known::requested_cores, rounded(each.request()), suggested)};
  }
}

void add_spare_memory(const RuleContext& context, const std::vector<Reservation>& reservations,
                      Findings& findings) {
  if (reservations.empty()) return;
  const double all = all_reserved(reservations);
  const std::set<Name> short_groups = groups_short_of_memory(context);
  for (Reservation each : reservations) {
    if (has_partial_usage(context, each)) continue;
    if (each.is_of_resources ? !short_groups.empty() : short_groups.contains(each.group)) continue;
    const Usage usage = usage_of(context, each);
    // The usage also covers the tasks that did not succeed.
    each.peak = std::max(each.peak, usage.peak_bytes);
    const double suggested = sized_or(sized_memory_bytes(usage), bytes_to_request(each.peak));
    const double savers = each.is_of_resources ? 1 : static_cast<double>(each.count);
    if (each.peak <= 0 || suggested > each.request() / 2 ||
        (each.request() - suggested) * savers < min_spare_bytes) {
      continue;
    }
    Finding& finding = findings.emplace_back(spare_finding(context, each, suggested, all));
    finding.message = fmt::format(
        "{} held {} of memory{} used more than {}. A smaller request frees memory for other work, "
        "but does not make this run faster.",
        count_with_noun(each.count, each.noun), human_bytes(each.request()),
        each.count == 1 ? ", and never" : " each, and none", human_bytes(each.peak));
    finding.evidence = {{"cause", "memory"},
                        {"events", each.count},
                        {"requested_bytes", round_to_int64(each.request())},
                        {"peak_bytes", round_to_int64(each.peak)},
                        {"suggested_bytes", round_to_int64(suggested)}};
    if (each.is_of_resources) finding.evidence.push_back({"resource_kind", each.noun});
    finding.advice = "Request " + human_bytes(suggested) + ".";
    finding.suggestions = {
        request_change(usage, well_known::requested_memory, std::round(each.request()), suggested)};
  }
}

}  // namespace

Findings find_overprovisioning(RuleContext& context) {
  // Include the tasks that earlier rules explained, since they hold their reservations too.
  context.explained_tasks.assign(context.explained_tasks.size(), false);
  Findings findings;
  add_spare_cores(context, findings);
  add_spare_memory(context, memory_reservations(context), findings);
  add_spare_memory(context, resource_reservations(context), findings);
  return findings;
}

}  // namespace analyzer
