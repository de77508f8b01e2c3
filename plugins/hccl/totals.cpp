#include "hccl/totals.hpp"

#include <array>
#include <cmath>

#include <analyzer/json.hpp>
#include <fmt/format.h>

namespace hccl {
namespace {

constexpr std::array summed_times{&Timing::elapse_ms, &Timing::transit_ms, &Timing::wait_ms,
                                  &Timing::synchronization_ms, &Timing::idle_ms};

// Counts a row. If it is the first, copies it into the sum and returns true.
template <class Sum, class Figures>
bool add_if_first(Sum& sum, const Operator& op, const Figures& row) {
  if (++sum.rows > 1) return false;
  sum.rank_set = op.rank_set;
  sum.figures = row;
  return true;
}

}  // namespace

double msprof_ratio(double dividend, double divisor) {
  if (std::abs(divisor) < 1e-15) return 0;
  // Round by printing, which like Python's round() works on the exact binary value.
  const std::string rounded = fmt::format("{:.4f}", dividend / divisor);
  return analyzer::json::Value{analyzer::json::Kind::string, rounded}.real().value_or(NAN);
}

double Totals::ratio(double dividend, double divisor) const {
  if (tool_ == OriginalTool::msprof) return msprof_ratio(dividend, divisor);
  return std::round(dividend / divisor * 10000) / 10000;
}

Totals::Scope& Totals::scope_of(const Operator& op) {
  const std::string* rank_set = tool_ == OriginalTool::msprof ? op.rank_set.get() : nullptr;
  const auto [number, added] =
      scope_numbers_.try_emplace({rank_set, op.step, op.suffix}, scopes_.size());
  if (added) scopes_.push_back({op.step, op.suffix});
  return scopes_[number->second];
}

void Totals::add(const Operator& op, Rank rank, const Record& record) {
  if (op.suffix.empty() || op.is_total()) return;
  RankSums& sums = scope_of(op).ranks[rank];
  if (record.timing && !add_if_first(sums.timing, op, *record.timing)) {
    for (const auto time : summed_times) sums.timing.figures.*time += *record.timing.*time;
    if (record.timing->start_ns) sums.timing.figures.start_ns = record.timing->start_ns;
  }
  for (const Transport& transport : record.transports) {
    TransportSum& sum = sums.transports[transport.type];
    if (!add_if_first(sum, op, transport)) {
      sum.figures.size_mb += transport.size_mb;
      sum.figures.time_ms += transport.time_ms;
    }
    for (const Packets& packets : transport.packets) {
      // NaN cannot be a map's key. Use infinity instead, since both are shown as null.
      Packets& summed = sum.packets[std::isnan(packets.size_mb) ? HUGE_VAL : packets.size_mb];
      summed = {packets.size_mb, summed.count + packets.count, summed.time_ms + packets.time_ms};
    }
  }
}

// The best, median and worst calls of an operator type are already included in its "-total" row.
bool Totals::counts_in_matrix(std::string_view op_sort) const {
  if (tool_ == OriginalTool::insight) return sdk::contains(op_sort, "total");
  return !sdk::contains(op_sort, "top") && !sdk::contains(op_sort, "middle") &&
         !sdk::contains(op_sort, "bottom");
}

void Totals::add(const Operator& op, const Link& link) {
  if (op.suffix.empty() || !counts_in_matrix(op.name)) return;
  const bool by_transport = tool_ == OriginalTool::insight;
  Sum<Link>& sum =
      scope_of(op).links[{link.source, link.destination, by_transport ? link.transport : ""}];
  if (!add_if_first(sum, op, link)) {
    sum.figures.size_mb += link.size_mb;
    sum.figures.time_ms += link.time_ms;
  }
  sum.figures.transport = link.transport;
  sum.figures.op_name = tool_ == OriginalTool::msprof ? link.op_name : "";
}

Timing Totals::total_of(const Sum<Timing>& sum) const {
  Timing total = sum.figures;
  // Insight marks a total with the start 0. If the operators have no start, leave it null.
  if (total.start_ns) total.start_ns = 0;
  if (keeps_ratios(sum.rows)) return total;
  total.wait_ratio = ratio(total.wait_ms, total.wait_ms + total.transit_ms);
  total.synchronization_ratio =
      ratio(total.synchronization_ms, total.synchronization_ms + total.transit_ms);
  return total;
}

Transport Totals::total_of(const TransportSum& sum) const {
  Transport total = sum.figures;
  total.packets.clear();
  for (const auto& [size, packets] : sum.packets) total.packets.push_back(packets);
  if (keeps_ratios(sum.rows)) return total;
  total.large_packet_ratio.reset();
  if (tool_ == OriginalTool::msprof || total.time_ms != 0) {
    total.gb_per_s = ratio(total.size_mb, total.time_ms);
  }
  return total;
}

void Totals::write(Tables& tables) const {
  for (const Scope& scope : scopes_) {
    const auto op = [&](const RankSet& rank_set) {
      return Operator{rank_set, false, scope.step, std::string(total_name), scope.suffix};
    };
    for (const auto& [rank, sums] : scope.ranks) {
      if (sums.timing.rows > 0) tables.add(op(sums.timing.rank_set), rank, total_of(sums.timing));
      for (const auto& [type, sum] : sums.transports) {
        tables.add(op(sum.rank_set), rank, total_of(sum));
      }
    }
    for (const auto& [ends, sum] : scope.links) {
      Link total = sum.figures;
      if (!keeps_ratios(sum.rows)) total.gb_per_s = ratio(total.size_mb, total.time_ms);
      tables.add(op(sum.rank_set), total);
    }
  }
}

}  // namespace hccl
