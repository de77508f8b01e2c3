#include "bigslice/reports.hpp"

namespace bigslice {

using sdk::Type;

void write_invocations(const Session& session, sdk::Run& run) {
  const sdk::Table table = run.table(
      "invocations",
      {{"invocation", Type::integer}, {"exclusive", Type::integer}, {"location"}, {"args"}});
  for (const auto& [index, invocation] : session.invocations()) {
    const sdk::Figure exclusive = invocation.exclusive;
    run.add_row(table, {index, exclusive, invocation.location, invocation.arguments});
  }
}

void write_ops(const Session& session, sdk::Run& run) {
  std::vector<sdk::Column> columns{{"invocation", Type::integer}, {"op"}};
  for (const char* name : {"shards", "tasks", "failed"}) {
    columns.push_back({name, Type::integer, "count"});
  }
  for (const char* name : {"start_ns", "duration_ns", "total_ns", "read_ns", "write_ns", "min_ns",
                           "q1_ns", "q2_ns", "q3_ns", "max_ns"}) {
    columns.push_back({name, Type::integer, "ns"});
  }
  const sdk::Table table = run.table("ops", columns);
  for (const auto& [index, invocation] : session.invocations()) {
    for (const Op* op : session.ops_of(index)) {
      const auto [min, q1, q2, q3, max] = op->quartiles();
      run.add_row(
          table, {index, op->name, op->shards, op->tasks, op->failed, op->start_ns,
                  op->elapsed_ns(), op->total_ns, op->read_ns, op->write_ns, min, q1, q2, q3, max});
    }
  }
}

}  // namespace bigslice
