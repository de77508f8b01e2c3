#include "hccl/output.hpp"

namespace hccl {

Output::Output(const sdk::Call& call, const sdk::Entry& input, sdk::Run& run)
    : warnings(run), has_details(call.wants_details()), tables(call, run) {
  if (call.wants_events()) model.emplace(input, run);
}

void Output::add(const Operator& op, Rank rank, const Record& record) {
  if (model) model->add(op, rank, record);
  if (record.timing) tables.add(op, rank, *record.timing);
  for (const Transport& transport : record.transports) tables.add(op, rank, transport);
}

void Output::add(const Operator& op, const Link& link) {
  if (model) model->add(op, link);
  tables.add(op, link);
}

void Output::add(const StepTime& time) {
  if (has_details) model->add(time);
  tables.add(time);
}

}  // namespace hccl
