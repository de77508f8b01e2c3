// Reads the operators of a run's query plans. The plugin interface's event.h explains each member.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/run_analysis.hpp"

namespace analyzer {

struct Operator {
  const Group* group = nullptr;
  Name query = no_name;
  std::string_view name, type, role, source, selection, detail;
  std::optional<std::int64_t> rows_in, rows_out, time_ns, bytes, files;
  std::vector<const TaskGroup*> stages;  // the groups in `runs_in` that have task time

  double stages_ns() const;
};

class Plans {
 public:
  explicit Plans(const RunAnalysis& analysis);
  Plans(const Plans&) = delete;

  // The operators are sorted by query, then by name.
  const std::vector<Operator>& operators() const { return operators_; }
  // Returns null if `name` is not an operator.
  const Operator* find(Name name) const {
    return name < numbers_.size() && numbers_[name] > 0 ? &operators_[numbers_[name] - 1] : nullptr;
  }

 private:
  std::vector<TaskGroup> former_stages_;
  std::vector<Operator> operators_;
  std::vector<std::uint32_t> numbers_;  // by name: 1 + the index into operators_, or 0
};

bool has_operators(const Run& run);
// Names a query for a message, such as "query 24 (monthly report)".
std::string query_text(const Run& run, Name query);

}  // namespace analyzer
