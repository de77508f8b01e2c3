// overprovisioned: far more cores or memory were requested than used.
#include <cmath>

#include "diagnosis/rule_context.hpp"

namespace analyzer {
namespace {

constexpr double most_core_use = 0.4;
// Fewer tasks are evidence only if they lasted, as a short one is mostly starting.
constexpr std::int64_t least_reservations = 3;
constexpr double least_lone_reservation_ns = 60e9;
// Accounting is never exact: a task that used 1.05 cores needs one.
constexpr double core_tolerance = 0.1;
constexpr double memory_headroom = 1.25;
constexpr double memory_step_bytes = 256 << 20;
constexpr double least_spare_bytes = 1 << 30;

// What some events asked for and used, of cores or of memory.
struct Reservation {
  Name group = no_name;
  std::string noun;
  std::int64_t count = 0;
  double duration_ns = 0;
  double reserved = 0;  // the request multiplied by time
  double peak = 0;      // the use that a request must cover
  double cpu_ns = 0;

  double request() const { return reserved / duration_ns; }
};

Reservation reservation_of(const Subject& subject, const Bearers& bearers, MetricId requested) {
  Reservation reservation{bearers.group ? bearers.group->name : no_name,
                          bearers.group ? "task" : subject.text(bearers.kind),
                          std::ssize(bearers.rows)};
  for (const std::uint32_t row : bearers.rows) {
    reservation.duration_ns += subject.cohorts.duration_ns(row);
    reservation.reserved +=
        subject.cohorts.duration_ns(row) * subject.cohorts.figure(row, requested);
  }
  return reservation;
}

// Those that have a request and a use.
std::vector<Bearers> bearers_of_both(const Subject& subject, MetricId requested, MetricId used) {
  std::vector<Bearers> all = subject.bearers_of(requested);
  for (Bearers& bearers : all) {
    std::erase_if(bearers.rows, [&](std::uint32_t row) {
      return is_null(subject.run.measure(row, used)) || subject.cohorts.duration_ns(row) == 0;
    });
  }
  std::erase_if(all, [](const Bearers& bearers) { return bearers.rows.empty(); });
  return all;
}

std::vector<Reservation> core_reservations(const Subject& subject) {
  const auto requested = subject.run.known_metric("requested_cores", "cores");
  const auto cpu_time = subject.run.known_metric("cpu_time", "ns");
  if (!requested || !cpu_time) return {};
  std::vector<Reservation> found;
  for (Bearers& bearers : bearers_of_both(subject, *requested, *cpu_time)) {
    std::erase_if(bearers.rows,
                  [&](std::uint32_t row) { return subject.cohorts.figure(row, *requested) <= 1; });
    if (bearers.rows.empty()) continue;
    Reservation& reservation = found.emplace_back(reservation_of(subject, bearers, *requested));
    const double mean_ns = reservation.duration_ns / static_cast<double>(reservation.count);
    for (const std::uint32_t row : bearers.rows) {
      const double cpu_ns = subject.cohorts.figure(row, *cpu_time);
      reservation.cpu_ns += cpu_ns;
      // A burst in a short task may as well last as long as the usual one.
      reservation.peak = std::max(reservation.peak,
                                  cpu_ns / std::max(subject.cohorts.duration_ns(row), mean_ns / 2));
    }
  }
  // Of a group with totals alone, the mean use must do.
  for (const TaskGroup& group : subject.analysis.task_groups()) {
    const std::vector<Measure>& measures = subject.run.group(group.name).measures;
    const auto cpu = std::ranges::find(measures, *cpu_time, &Measure::metric);
    if (group.q1_ns || cpu == measures.end() || group.tally.total_ns <= 0) continue;
    const double cpu_ns = number_of(cpu->value).value_or(0);
    const double total_ns = real_of(group.tally.total_ns);
    found.push_back({group.name, "task", saturated(group.tally.count.value_or(0)), total_ns,
                     real_of(group.tally.core_ns), cpu_ns / total_ns, cpu_ns});
  }
  return found;
}

std::vector<Reservation> memory_reservations(const Subject& subject) {
  const auto requested = subject.run.known_metric("requested_memory", "bytes");
  const auto peak = subject.run.known_metric("peak_memory", "bytes");
  if (!requested || !peak) return {};
  std::vector<Reservation> found;
  for (const Bearers& bearers : bearers_of_both(subject, *requested, *peak)) {
    Reservation& reservation = found.emplace_back(reservation_of(subject, bearers, *requested));
    for (const std::uint32_t row : bearers.rows) {
      reservation.peak = std::max(reservation.peak, subject.cohorts.figure(row, *peak));
    }
  }
  return found;
}

// The share at stake is of all that the run reserved.
Finding of_spare(const Subject& subject, const Reservation& own, double suggested,
                 double all_reserved) {
  const double spare = own.reserved - suggested * own.duration_ns;
  return subject.finding(own.group, subject.wall_ns * spare / all_reserved);
}

double all_reserved(const std::vector<Reservation>& reservations) {
  double sum = 0;
  for (const Reservation& each : reservations) sum += each.reserved;
  return sum;
}

void add_spare_cores(const Subject& subject, Findings& findings) {
  const std::vector<Reservation> reservations = core_reservations(subject);
  const double all =
      std::max(all_reserved(reservations), real_of(subject.analysis.all_tasks().core_ns));
  for (const Reservation& each : reservations) {
    if (each.count < least_reservations && each.duration_ns < least_lone_reservation_ns) continue;
    const double suggested = std::max(1.0, std::ceil(each.peak - core_tolerance));
    if (each.cpu_ns > each.reserved * most_core_use || suggested > each.request() / 2 + 0.01)
      continue;
    Finding& finding = findings.emplace_back(of_spare(subject, each, suggested, all));
    const double used = each.cpu_ns / each.duration_ns;
    finding.message = fmt::format(
        "{} asked for {:.3g} cores and used {:.2f} on average, which left {} of core time unused.",
        counted(each.count, each.noun), each.request(), used,
        human_duration(each.reserved - each.cpu_ns));
    finding.evidence = {{"cause", "cores"},
                        {"events", each.count},
                        {"requested_cores", rounded(each.request())},
                        {"mean_used_cores", rounded(used)},
                        {"peak_used_cores", rounded(each.peak)},
                        {"suggested_cores", whole(suggested)},
                        {"unused_core_ns", whole(each.reserved - each.cpu_ns)}};
    finding.advice = "Request " + counted(whole(suggested), "core") + ".";
  }
}

void add_spare_memory(const Subject& subject, Findings& findings) {
  const std::vector<Reservation> reservations = memory_reservations(subject);
  const double all = all_reserved(reservations);
  for (const Reservation& each : reservations) {
    const double suggested =
        std::ceil(each.peak * memory_headroom / memory_step_bytes) * memory_step_bytes;
    if (each.peak <= 0 || suggested > each.request() / 2 ||
        each.request() - suggested < least_spare_bytes) {
      continue;
    }
    Finding& finding = findings.emplace_back(of_spare(subject, each, suggested, all));
    finding.message = fmt::format("{} held {} of memory each, and none used more than {}.",
                                  counted(each.count, each.noun), human_bytes(each.request()),
                                  human_bytes(each.peak));
    finding.evidence = {{"cause", "memory"},
                        {"events", each.count},
                        {"requested_bytes", whole(each.request())},
                        {"peak_bytes", whole(each.peak)},
                        {"suggested_bytes", whole(suggested)}};
    finding.advice = "Request " + human_bytes(suggested) + ".";
  }
}

}  // namespace

Findings find_overprovisioning(Subject& subject) {
  // A task that is slow for another reason holds its reservation all the same.
  subject.explained_tasks.assign(subject.explained_tasks.size(), false);
  Findings findings;
  add_spare_cores(subject, findings);
  add_spare_memory(subject, findings);
  return findings;
}

}  // namespace analyzer
