#include "bigslice/session.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include <fmt/format.h>

namespace bigslice {
namespace {

std::int64_t sum(std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  if (!__builtin_add_overflow(a, b, &result)) return result;
  throw sdk::Error("its times add up to more than 292 years, which cannot be right");
}

void add_to(sdk::Figure& total, const sdk::Figure& more) {
  if (more) total = sum(total.value_or(0), *more);
}

// For an even count, returns the mean of the middle two values, rounded down.
std::int64_t median(std::span<const std::int64_t> sorted) {
  return std::midpoint(sorted[(sorted.size() - 1) / 2], sorted[sorted.size() / 2]);
}

}  // namespace

std::int64_t Op::elapsed_ns() const { return sum(end_ns, -start_ns); }

Quartiles Op::quartiles() const {
  std::vector<std::int64_t> sorted = durations_ns;
  std::ranges::sort(sorted);
  const std::span<const std::int64_t> all(sorted);
  const std::size_t half = (all.size() + 1) / 2;
  return {all.front(), median(all.first(half)), median(all), median(all.last(half)), all.back()};
}

Op& Session::op_of(const Span& span, const TaskName& name) {
  if (const auto known = index_.find({name.invocation, name.op}); known != index_.end()) {
    return *known->second;
  }
  invocations_.try_emplace(name.invocation);
  Op& op = ops_[name.invocation].emplace_back(Op{.invocation = name.invocation,
                                                 .name = std::string(name.op),
                                                 .number = index_.size(),
                                                 .shards = name.shards,
                                                 .start_ns = span.start_ns,
                                                 .end_ns = span.start_ns});
  index_.emplace(Key(op.invocation, op.name), &op);
  return op;
}

const Op& Session::add_task(const Span& span, const TaskName& name) {
  Op& op = op_of(span, name);
  if (name.shards != op.shards && !std::exchange(op.shards_differ, true)) {
    sink_.warn({.file = file_,
                .cause = "an op has two numbers of shards, as when traces are joined",
                .detail = fmt::format("inv{}/{} has {} and {}", op.invocation, op.name, op.shards,
                                      name.shards)});
  }
  ++op.tasks;
  op.failed += span.failed ? 1 : 0;
  op.start_ns = std::min(op.start_ns, span.start_ns);
  op.end_ns = std::max(op.end_ns, sum(span.start_ns, span.duration_ns));
  op.total_ns = sum(op.total_ns, span.duration_ns);
  add_to(op.read_ns, span.read_ns);
  add_to(op.write_ns, span.write_ns);
  if (keep_durations_) op.durations_ns.push_back(span.duration_ns);
  return op;
}

void Session::add_invocation(std::int64_t index, const Invocation& invocation) {
  // Each machine has its own event for an invocation. The first in the file supplies the details.
  Invocation& known = invocations_[index];
  if (!known.exclusive) known = invocation;
}

std::vector<const Op*> Session::ops_of(std::int64_t invocation) const {
  std::vector<const Op*> ops;
  if (const auto found = ops_.find(invocation); found != ops_.end()) {
    for (const Op& op : found->second) ops.push_back(&op);
  }
  std::ranges::sort(ops, {}, [](const Op* op) { return std::tie(op->start_ns, op->name); });
  return ops;
}

}  // namespace bigslice
