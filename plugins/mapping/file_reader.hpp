// Reads one file after another into a run's tasks. Evaluating the expressions takes most of the
// time, so the rows are collected in batches, and each thread evaluates a part of a batch.
#pragma once

#include "mapping/row_reader.hpp"
#include "mapping/rows.hpp"

namespace mapping {

class FileReader : RowSink {
 public:
  // It adds an evaluator for each thread that lacks one. The mapping's next run can reuse them.
  FileReader(const Mapping& mapping, std::deque<Evaluator>& evaluators, const sdk::Call& call,
             sdk::Run& run);

  // `path` is the value of the column _path. Throws sdk::Error, and then keeps none of its tasks.
  void read(const sdk::Entry& file, std::string_view path);

  Tasks tasks;
  RunFacts facts;

 private:
  // What one thread needs.
  struct Worker {
    Worker(const Mapping& mapping, Evaluator& compiled, const sdk::Run& run)
        : evaluator(compiled), reader(mapping, evaluator, run) {}

    Evaluator& evaluator;
    RowReader reader;
    std::vector<std::string_view> cells;
    std::map<const RowWarning*, sdk::Place> warnings;  // the first row that each applies to
    std::optional<sdk::Place> first_guess;             // the row with the first ambiguous value
    std::exception_ptr mistake;
  };

  struct PendingRow {
    sdk::Place place;
    std::int64_t record = 0;
    RowResult result;
    std::string problem;
    std::int64_t problem_line = 0;  // in the mapping
  };

  struct Loss {
    sdk::Place place;
    std::string detail;
  };
  // The host shows only the first few warnings of a cause, and counts the rest.
  struct Losses {
    std::vector<Loss> first;
    std::size_t count = 0;
  };

  void add_row(Row cells, sdk::Place place, std::int64_t record) override;
  void add_document(Row cells) override;
  void add_loss(const sdk::Place& place, std::string_view cause, std::string_view detail) override;

  Worker& add_worker();
  table::Notation stated_notation() const;
  void read_rows(const sdk::Entry& file, table::Notation notation);
  void set_row(Worker& worker, std::size_t row) const;
  void evaluate_row(Worker& worker, std::size_t row);
  void finish_batch();
  void add_run_facts(sdk::Place place);
  table::ValueReader all_values() const;
  void check_values(const sdk::Entry& file) const;
  void check_losses(const sdk::Entry& file) const;
  void send_warnings(const sdk::Entry& file);

  const Mapping& mapping_;
  std::deque<Evaluator>& evaluators_;
  const sdk::Call& call_;
  sdk::Run& run_;
  std::deque<Worker> workers_;
  std::string_view path_;
  table::Notation notation_;

  std::vector<PendingRow> batch_;  // its elements are reused, so that a row allocates nothing
  std::size_t batch_size_ = 0;
  std::string texts_;  // of the batch's cells
  // The start of each cell in `texts_`, and its size. The start is npos if the row lacks the cell.
  std::vector<std::pair<std::size_t, std::size_t>> cell_spans_;
  std::vector<std::string_view> last_cells_;  // only their addresses are used
  std::size_t first_row_bytes_ = 0;

  std::map<std::string, Losses, std::less<>> losses_;  // by cause
  std::size_t good_rows_ = 0;
  std::int64_t first_problem_line_ = 0;
};

}  // namespace mapping
