// The rule `slow_link` looks for a link that moves data more slowly than its peers. Each transfer
// is compared with those of the same group and transport and of about the same size, since all
// three affect the speed. A link is judged by the median of its transfers.
//
// The cost is the time that its transfers took beyond what they would have at the peers' speed.
#include <cmath>
#include <map>

#include <boost/unordered/unordered_flat_map.hpp>

#include "diagnosis/rule_context.hpp"

namespace analyzer {
namespace {

// The time of a smaller message measures latency, not bandwidth.
constexpr double min_transfer_bytes = 1e6;
// A link is slow below this share of the usual speed. Healthy links are within 10% of each other.
constexpr double slow_link_ratio = 0.7;
// With fewer links, the slow link itself would shift the median.
constexpr std::size_t min_links = 4;
// The slowdown must be this many standard errors. Among thousands of links, chance alone reaches 4.
constexpr double min_link_deviation = 5;
// Transfers are compared with others of half to double their size: this many classes either way.
constexpr int size_classes_per_doubling = 2;

struct Transfer {
  Name link;
  double bytes;
  double duration_ns;
  double usual_ns = 0;  // 0 if there are too few links to compare with

  double speed() const { return bytes / duration_ns; }
};

// The transfers of one group and transport, keyed by size class.
using TransfersBySize = std::map<int, std::vector<Transfer>>;
using TransferKey = std::pair<Name, Name>;  // a group or a link, and a transport

std::map<TransferKey, TransfersBySize> transfers_of(const Run& run, MetricId bytes_moved) {
  std::vector<bool> is_link(run.names.size());
  for (const auto& [name, each] : run.resources) is_link[name] = each.from != no_name;
  const Name transport = run.names.find("transport");
  const bool has_transport = std::ranges::count(run.events.attribute_keys(), transport) > 0;
  std::map<TransferKey, TransfersBySize> transfers;
  for (std::size_t row = 0; row < run.events.size(); ++row) {
    const Event event = run.events[row];
    if (!is_link[event.resource] || event.status != Status::ok || event.duration_ns <= 0) continue;
    const double bytes = number_of(run.measure(row, bytes_moved)).value_or(0);
    if (bytes < min_transfer_bytes) continue;
    const TransferKey key{event.group,
                          has_transport ? run.events.attribute(row, transport) : no_name};
    transfers[key][static_cast<int>(std::log2(bytes) * size_classes_per_doubling)].push_back(
        {event.resource, bytes, static_cast<double>(*event.duration_ns)});
  }
  return transfers;
}

void measure_against_peers(TransfersBySize& by_size) {
  for (auto& [size_class, transfers] : by_size) {
    std::vector<double> paces;
    std::set<Name> links;
    for (auto near = by_size.lower_bound(size_class - size_classes_per_doubling);
         near != by_size.upper_bound(size_class + size_classes_per_doubling); ++near) {
      for (const Transfer& each : near->second) {
        paces.push_back(1 / each.speed());
        if (links.size() < min_links) links.insert(each.link);
      }
    }
    if (links.size() < min_links) continue;
    const double usual_pace = median_of(paces);
    for (Transfer& each : transfers) each.usual_ns = each.bytes * usual_pace;
  }
}

struct LinkRecord {
  std::vector<double> slowdowns;  // logarithms of duration / usual duration
  Int128 bytes = 0, duration_ns = 0, usual_ns = 0;
};

Finding slow_link_finding(const RuleContext& context, Name link, Name transport,
                          const LinkRecord& record) {
  const double bytes = to_double(record.bytes);
  const double speed = bytes / to_double(record.duration_ns) * 1e9;
  const double usual_speed = bytes / std::max(1.0, to_double(record.usual_ns)) * 1e9;
  const double lost_ns = to_double(record.duration_ns - record.usual_ns);
  Finding finding = context.finding(no_name, lost_ns);
  // A run with no wall time and no tasks has only the link's own time to measure the share by.
  if (context.wall_ns <= 0)
    finding = {.cost_ns = round_to_int64(lost_ns), .share = 1 - speed / usual_speed};
  finding.resource = context.text(link);
  finding.message = fmt::format(
      "It moved {} at {}/s, which is {} of the {}/s of other {}links with messages of that size.",
      human_bytes(bytes), human_bytes(speed), human_percent(speed / usual_speed),
      human_bytes(usual_speed), transport == no_name ? "" : context.text(transport) + " ");
  finding.evidence = {{"transfers", std::ssize(record.slowdowns)},
                      {"bytes_moved", round_to_int64(bytes)},
                      {"bytes_per_s", round_to_int64(speed)},
                      {"peers_bytes_per_s", round_to_int64(usual_speed)},
                      {"link_from", context.text(context.run.resource(link).from)},
                      {"link_to", context.text(context.run.resource(link).to)}};
  if (transport != no_name) finding.evidence.push_back({"transport", context.text(transport)});
  finding.advice = "Check its cable, ports and error counters, and what else shares it.";
  return finding;
}

}  // namespace

Findings find_slow_links(RuleContext& context) {
  const auto bytes_moved = context.run.known_metric(well_known::bytes_moved);
  if (!bytes_moved) return {};
  boost::unordered_flat_map<TransferKey, LinkRecord> records;  // by link and transport
  std::map<Name, std::vector<double>> deviations_by_transport;
  for (auto& [key, by_size] : transfers_of(context.run, *bytes_moved)) {
    measure_against_peers(by_size);
    std::vector<double>& deviations = deviations_by_transport[key.second];
    for (const auto& [size_class, transfers] : by_size) {
      for (const Transfer& each : transfers) {
        if (each.usual_ns <= 0) continue;
        LinkRecord& record = records[{each.link, key.second}];
        deviations.push_back(
            std::abs(record.slowdowns.emplace_back(std::log(each.duration_ns / each.usual_ns))));
        record.bytes += round_to_int64(each.bytes);
        record.duration_ns += round_to_int64(each.duration_ns);
        record.usual_ns += round_to_int64(each.usual_ns);
      }
    }
  }
  std::map<Name, double> usual_deviation;
  for (auto& [transport, deviations] : deviations_by_transport) {
    if (!deviations.empty()) usual_deviation[transport] = median_of(deviations);
  }

  // For normal noise, the standard error of the median of n values is this factor times the median
  // absolute deviation, divided by √n.
  constexpr double error_per_deviation = 1.86;
  Findings findings;
  for (auto& [key, record] : records) {
    const double slowdown = median_of(record.slowdowns);
    const double error = usual_deviation[key.second] * error_per_deviation /
                         std::sqrt(static_cast<double>(record.slowdowns.size()));
    if (std::exp(-slowdown) < slow_link_ratio && slowdown > min_link_deviation * error &&
        record.duration_ns > record.usual_ns) {
      findings.push_back(slow_link_finding(context, key.first, key.second, record));
      context.explained_transfer_ns =
          std::max(context.explained_transfer_ns, to_double(findings.back().cost_ns));
    }
  }
  return findings;
}

}  // namespace analyzer
