// Output passes the records, links and step times to whichever tables and model the user wants.
#pragma once

#include <set>
#include <unordered_set>

#include "hccl/model.hpp"
#include "hccl/tables.hpp"

namespace hccl {

struct Output {
  Output(const sdk::Call& call, const sdk::Entry& input, sdk::Run& run)
      : warnings(run), has_details(call.wants_details()), tables(call, run) {
    if (call.wants_events()) model.emplace(input, run);
  }

  // Returns an Output for one rank's records, which another thread fills and merge() takes back.
  // No record may have been added to this one yet.
  Output piece(sdk::Sink& sink) const { return {*this, sink}; }
  void merge(Output& piece) {
    tables.merge(piece.tables);
    if (model) model->merge(*piece.model);
    ranks_with_operators.merge(piece.ranks_with_operators);
  }

  bool wants_records() const { return model || tables.wants_records(); }
  bool wants_links() const { return model || tables.wants_links(); }
  bool wants_steps() const { return has_details || tables.wants_steps(); }

  // The tables need the operator's rank set; the model does not.
  void add(const Operator& op, Rank rank, const Record& record) {
    if (record.timing) ranks_with_operators.insert(rank);
    if (model) model->add(op, rank, record);
    if (record.timing) tables.add(op, rank, *record.timing);
    for (const Transport& transport : record.transports) tables.add(op, rank, transport);
  }

  void add(const Operator& op, const Link& link) {
    if (model) model->add(op, link);
    tables.add(op, link);
  }

  void add(const StepTime& time) {
    ranks_with_steps.insert(time.rank);
    if (has_details) model->add(time);
    tables.add(time);
  }

  sdk::Sink& warnings;
  bool has_details;  // whether the model needs details, which include steps
  Tables tables;
  std::optional<Model> model;
  std::unordered_set<Rank> ranks_with_operators;
  std::set<Rank> ranks_with_steps;

 private:
  Output(const Output& whole, sdk::Sink& sink)
      : warnings(sink), has_details(whole.has_details), tables(whole.tables.piece(sink)) {
    if (whole.model) model.emplace(whole.model->piece(sink));
  }
};

}  // namespace hccl
