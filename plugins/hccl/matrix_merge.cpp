#include "hccl/matrix_merge.hpp"

#include <fmt/format.h>

#include "hccl/totals.hpp"

namespace hccl {

void MatrixMerge::add(const Operator& op) {
  const OperatorKey key{op.in_p2p_section, op.step, intern(op.name), intern(op.suffix)};
  const auto [index, added] = operator_indexes_.try_emplace(key, operators_.size());
  if (added) operators_.push_back(op);
  current_ = index->second;
}

void MatrixMerge::add(Rank owner, const Link& link) {
  links_.push_back({current_, intern(link.transport), intern(link.op_name), owner, link.source,
                    link.destination, link.size_mb, link.time_ms});
}

void MatrixMerge::append(const MatrixMerge& later) {
  std::vector<Index> new_operators, new_texts;
  for (const Operator& op : later.operators_) {
    add(op);
    new_operators.push_back(current_);
  }
  for (const std::string& text : later.texts_) new_texts.push_back(intern(text));
  for (PendingLink link : later.links_) {
    link.op = new_operators[link.op];
    link.transport = new_texts[link.transport];
    link.op_name = new_texts[link.op_name];
    links_.push_back(link);
  }
}

void MatrixMerge::write(const RankSets& rank_sets, const sdk::Entry& input, Output& output) {
  join_sections(rank_sets);
  const auto key = [](const PendingLink& link) {
    return std::tuple(link.op, link.source, link.destination);
  };
  std::ranges::stable_sort(links_, {}, key);
  GlobalRanks global_ranks = find_global_ranks();

  Totals totals(OriginalTool::msprof);
  std::int64_t dropped = 0;
  for (auto first = links_.begin(), end = first; first != links_.end(); first = end) {
    while (end != links_.end() && key(*end) == key(*first)) ++end;
    const Operator& op = operators_[first->op];
    const auto& global = global_ranks[{op.rank_set.get(), op.step, op.suffix}];
    if (!global.contains(first->source) || !global.contains(first->destination)) {
      ++dropped;
      continue;
    }
    Link link = sum_of({first, end});
    link.source = global.at(first->source);
    link.destination = global.at(first->destination);
    output.add(op, link);
    if (output.tables.wants_links()) totals.add(op, link);
  }
  totals.write(output.tables);
  if (dropped == 0) return;
  output.warnings.warn(
      {.file = input,
       .cause = "a link is dropped if no rank's matrix shows who is at one of its ends",
       .detail = fmt::format("dropped {}; the folders of some ranks may be missing", dropped),
       .incomplete = true});
}

MatrixMerge::Index MatrixMerge::intern(const std::string& text) {
  const auto [index, added] = text_indexes_.try_emplace(text, texts_.size());
  if (added) texts_.push_back(text);
  return index->second;
}

// The merged form has no "collective" and "p2p" sections, so an operator that appears in both
// becomes one operator if its two rank sets are equal.
void MatrixMerge::join_sections(const RankSets& rank_sets) {
  for (Operator& op : operators_) op.rank_set = rank_sets.of(op);
  std::vector<Index> joined;
  for (const Operator& op : operators_) {
    const auto own = static_cast<Index>(joined.size());
    const auto counterpart =
        operator_indexes_.find({!op.in_p2p_section, op.step, intern(op.name), intern(op.suffix)});
    const bool is_same = counterpart != operator_indexes_.end() &&
                         operators_[counterpart->second].rank_set == op.rank_set;
    joined.push_back(is_same ? std::min(own, counterpart->second) : own);
  }
  for (PendingLink& link : links_) link.op = joined[link.op];
}

MatrixMerge::GlobalRanks MatrixMerge::find_global_ranks() const {
  GlobalRanks found;
  for (const PendingLink& link : links_) {
    if (link.source != link.destination) continue;
    const Operator& op = operators_[link.op];
    found[{op.rank_set.get(), op.step, op.suffix}].try_emplace(link.source, link.owner);
  }
  return found;
}

Link MatrixMerge::sum_of(std::span<const PendingLink> parts) const {
  Link link{.transport = texts_[parts.back().transport], .op_name = texts_[parts.back().op_name]};
  for (const PendingLink& part : parts) {
    link.size_mb += part.size_mb;
    link.time_ms += part.time_ms;
  }
  link.gb_per_s = msprof_ratio(link.size_mb, link.time_ms);
  return link;
}

}  // namespace hccl
