// Turns one row into a task, a step or facts about the run, by the mapping's expressions.
#pragma once

#include "mapping/evaluator.hpp"
#include "mapping/tasks.hpp"

namespace mapping {

// The values of the mapping's table [run]. The first row that gives one sets it.
struct RunFacts {
  std::string name, cause;
  sdk::Outcome outcome = sdk::Outcome::unknown;
  sdk::Figure start_ns, end_ns;
  std::map<std::string, std::string> attributes;
};

struct RowResult {
  enum Role { none, task, step } role = none;
  NewTask fields;  // a step has only the name of its task, and amounts
};

// Returns all the expressions that are evaluated on rows.
std::vector<const Sql*> row_expressions(const Mapping& mapping);

// Both functions read the evaluator's current row, and throw BadRow or Mistake.
class RowReader {
 public:
  RowReader(const Mapping& mapping, Evaluator& evaluator, const sdk::Run& run)
      : mapping_(mapping), evaluator_(evaluator), run_(run) {}

  void read_into(RowResult& result);
  void read_into(RunFacts& facts);

 private:
  void read_task(NewTask& task);
  void read_amounts(Sql Metric::*member, NewTask& task);
  void read_text(const Sql& sql, std::string& text);
  sdk::Name name_from(const Sql& sql);
  sdk::Figure time_from(const Sql& sql, bool is_date);
  Amount amount_from(const Sql& sql, const Metric& metric);
  std::optional<std::string_view> text_to_convert(const Sql& sql, const Cell& cell);

  const Mapping& mapping_;
  Evaluator& evaluator_;
  const sdk::Run& run_;
  std::string scratch_text_;
};

}  // namespace mapping
