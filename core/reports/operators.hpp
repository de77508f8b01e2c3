// The steps of a run's query plans. The plugin interface's event.h says what each member means.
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
  std::vector<const TaskGroup*> stages;  // those of `runs_in` that have task time

  double stages_ns() const;
};

class Plans {
 public:
  explicit Plans(const RunAnalysis& analysis);
  Plans(const Plans&) = delete;

  // By query and name.
  const std::vector<Operator>& operators() const { return operators_; }
  // Null for a name that is no operator's.
  const Operator* find(Name name) const {
    return name < numbers_.size() && numbers_[name] > 0 ? &operators_[numbers_[name] - 1] : nullptr;
  }

 private:
  std::vector<TaskGroup> former_stages_;
  std::vector<Operator> operators_;
  std::vector<std::uint32_t> numbers_;  // by name, from 1
};

bool has_operators(const Run& run);
// "query 24 (monthly report)", for a message.
std::string query_text(const Run& run, Name query);

}  // namespace analyzer
