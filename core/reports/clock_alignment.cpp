// The members of a collective operation end at the same moment. So a clock's lead is the median of
// how much later its members seem to end than the members on clocks that are already aligned.
#include "reports/clock_alignment.hpp"

#include <queue>
#include <unordered_map>

#include "reports/statistics.hpp"

namespace analyzer {
namespace {

// The end times of one resource's collective operations, each with its sync id.
using SyncEnds = std::vector<std::pair<Name, std::int64_t>>;

std::map<Name, std::int64_t> leads_from(const std::map<Name, SyncEnds>& ends) {
  std::unordered_map<Name, std::vector<Name>> members;
  for (const auto& [resource, own] : ends) {
    for (const auto& [sync, end_ns] : own) members[sync].push_back(resource);
  }
  std::map<Name, std::int64_t> leads;
  std::unordered_map<Name, Int128> true_ends;
  for (const auto& [first, its_ends] : ends) {
    // A breadth-first search over the resources that share a collective with an aligned one.
    for (std::queue<Name> next({first}); !next.empty(); next.pop()) {
      if (leads.contains(next.front())) continue;
      const SyncEnds& own = ends.at(next.front());
      std::vector<std::int64_t> gaps;
      for (const auto& [sync, end_ns] : own) {
        if (true_ends.contains(sync)) gaps.push_back(clamp_to_int64(end_ns - true_ends[sync]));
      }
      const auto middle = gaps.begin() + std::ssize(gaps) / 2;
      std::ranges::nth_element(gaps, middle);
      const std::int64_t lead_ns = leads[next.front()] = gaps.empty() ? 0 : *middle;
      for (const auto& [sync, end_ns] : own) {
        if (!true_ends.try_emplace(sync, Int128{end_ns} - lead_ns).second) continue;
        for (const Name member : members[sync]) next.push(member);
      }
    }
  }
  return leads;
}

}  // namespace

std::map<std::string, std::int64_t> clock_leads_ns(const Table& events) {
  const std::size_t resource_at = events.column_at("resource"),
                    sync_at = events.column_at("sync_id"), start_at = events.column_at("start_ns"),
                    repeat_at = events.column_at("repeat"),
                    duration_at = events.column_at("duration_ns");
  Names resources, syncs;
  std::map<Name, SyncEnds> ends;
  events.for_each_row([&](Row row) {
    const Name resource =
        resources.intern(optional_of<std::string_view>(row[resource_at]).value_or(""));
    const auto sync = optional_of<std::string_view>(row[sync_at]);
    const auto start_ns = optional_of<std::int64_t>(row[start_at]);
    const auto duration_ns = optional_of<std::int64_t>(row[duration_at]);
    if (!sync || !start_ns || !duration_ns || row[repeat_at] == Value(true)) return;
    ends[resource].emplace_back(syncs.intern(*sync),
                                clamp_to_int64(Int128{*start_ns} + *duration_ns));
  });
  std::map<std::string, std::int64_t> leads;
  for (const auto& [resource, lead_ns] : leads_from(ends)) {
    if (lead_ns != 0) leads.emplace(resources.text(resource), lead_ns);
  }
  return leads;
}

}  // namespace analyzer
