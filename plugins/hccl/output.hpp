// Output passes the records, links and step times to whichever tables and model the user wants.
#pragma once

#include "hccl/model.hpp"
#include "hccl/tables.hpp"

namespace hccl {

struct Output {
  Output(const sdk::Call& call, const sdk::Entry& input, sdk::Run& run);

  bool wants_records() const { return model || tables.wants_records(); }
  bool wants_links() const { return model || tables.wants_links(); }
  bool wants_steps() const { return has_details || tables.wants_steps(); }

  // The tables need the operator's rank set; the model does not.
  void add(const Operator& op, Rank rank, const Record& record);
  void add(const Operator& op, const Link& link);
  void add(const StepTime& time);

  sdk::Sink& warnings;
  bool has_details;  // whether the model needs details, which include steps
  Tables tables;
  std::optional<Model> model;
};

}  // namespace hccl
