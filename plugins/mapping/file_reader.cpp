#include "mapping/file_reader.hpp"

#include <fmt/format.h>

#include "mapping/files.hpp"

namespace mapping {
namespace {

// The batches do not depend on the number of threads, so neither do the warnings that are kept.
constexpr std::size_t most_batch_rows = 8192, most_batch_bytes = 8 << 20;
constexpr std::size_t least_rows_for_a_thread = 1000;
constexpr std::size_t most_losses_kept = 20;

}  // namespace

FileReader::FileReader(const Mapping& mapping, std::deque<Evaluator>& evaluators,
                       const sdk::Call& call, sdk::Run& run)
    : tasks(mapping), mapping_(mapping), evaluators_(evaluators), call_(call), run_(run) {
  add_worker();
}

FileReader::Worker& FileReader::add_worker() {
  if (evaluators_.size() == workers_.size())
    evaluators_.emplace_back(row_expressions(mapping_), mapping_.values);
  Evaluator& evaluator = evaluators_[workers_.size()];
  evaluator.start_run([&call = call_](std::string_view name) { return call.option(name); });
  return workers_.emplace_back(mapping_, evaluator, run_);
}

void FileReader::read(const sdk::Entry& file, std::string_view path) {
  path_ = path;
  const std::size_t earlier_tasks = tasks.size();
  const RunFacts earlier_facts = facts;
  const auto forget_file = [&] {
    tasks.keep_first(earlier_tasks);
    facts = earlier_facts;
  };
  try {
    read_rows(file, stated_notation());
    if (const table::ValueReader values = all_values(); values.guessed_wrongly()) {
      forget_file();
      read_rows(file, values.notation());
    }
    check_values(file);
    if (tasks.size() == earlier_tasks) check_losses(file);
  } catch (const sdk::Error&) {
    forget_file();
    throw;
  }
  send_warnings(file);
}

table::Notation FileReader::stated_notation() const {
  table::Notation notation = mapping_.input.notation;
  if (const auto order = call_.option(date_order_option)) notation.has_day_first = order == "dmy";
  if (const auto mark = call_.option(decimal_mark_option))
    notation.has_decimal_comma = mark == "comma";
  return notation;
}

void FileReader::read_rows(const sdk::Entry& file, table::Notation notation) {
  notation_ = notation;
  losses_.clear();
  texts_.clear();
  cell_spans_.clear();
  good_rows_ = batch_size_ = 0;
  first_problem_line_ = 0;
  for (Worker& worker : workers_) {
    worker.evaluator.start_file(notation);
    worker.warnings.clear();
    worker.first_guess.reset();
    worker.mistake = nullptr;
  }
  const Input& input = mapping_.input;
  const RowRequest request{input, file, workers_.front().evaluator.columns()};
  try {
    if (input.reads_lines) {
      read_lines(request, *this);
    } else {
      const bool is_json = input.reads_json && (!input.reads_tables || starts_as_json(file));
      is_json ? read_json(request, *this) : read_table(request, *this);
    }
    finish_batch();
  } catch (const Mistake& mistake) {
    throw file.error(
        fmt::format("the mapping {} cannot read it: {}", mapping_.path, mistake.what()));
  }
}

void FileReader::add_row(Row cells, sdk::Place place, std::int64_t record) {
  if (batch_.size() == batch_size_) batch_.emplace_back();
  PendingRow& row = batch_[batch_size_++];
  row.place = place;
  row.record = record;
  // The records of a JSON document share its outer fields, which can be large.
  const bool may_share = record > 1 && batch_size_ > 1;
  last_cells_.resize(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string_view cell = cells[i], last = std::exchange(last_cells_[i], cell);
    if (may_share && cell.data() == last.data() && cell.size() == last.size()) {
      cell_spans_.push_back(cell_spans_[cell_spans_.size() - cells.size()]);
      continue;
    }
    cell_spans_.emplace_back(cell.data() ? texts_.size() : std::string::npos, cell.size());
    if (!cell.empty()) texts_.append(cell).push_back(0);
  }
  if (batch_size_ == 1) first_row_bytes_ = texts_.size();
  if (batch_size_ == most_batch_rows || texts_.size() - first_row_bytes_ >= most_batch_bytes)
    finish_batch();
}

void FileReader::set_row(Worker& worker, std::size_t row) const {
  const std::vector<InputColumn>& columns = worker.evaluator.columns();
  worker.cells.resize(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const auto [start, size] = cell_spans_[row * columns.size() + i];
    std::string_view& cell = worker.cells[i];
    if (start == std::string::npos) {
      cell = columns[i].name == path_column ? path_ : std::string_view();
      continue;
    }
    cell = {texts_.data() + start, size};
    if (size == 0) continue;
    for (const std::string& word : mapping_.input.missing_words) {
      if (sdk::equal_ignoring_case(cell, word)) cell.remove_suffix(cell.size());
    }
  }
  worker.evaluator.set_row(worker.cells);
}

void FileReader::evaluate_row(Worker& worker, std::size_t row) {
  PendingRow& pending = batch_[row];
  pending.problem.clear();
  set_row(worker, row);
  try {
    for (const RowWarning& each : mapping_.warnings) {
      if (worker.evaluator.is_true(each.when)) worker.warnings.try_emplace(&each, pending.place);
    }
    worker.reader.read_into(pending.result);
  } catch (const BadRow& error) {
    pending.problem_line = error.line;
    pending.problem = pending.record > 0
                          ? fmt::format("record {}: {}", pending.record, error.what())
                          : error.what();
  }
  // A later value may settle the doubt, and a doubt of the other sort may then arise.
  if (!worker.evaluator.functions.values.ambiguity()) {
    worker.first_guess.reset();
  } else if (!worker.first_guess) {
    worker.first_guess = pending.place;
  }
}

void FileReader::finish_batch() {
  const std::size_t parts =
      std::clamp<std::size_t>(batch_size_ / least_rows_for_a_thread, 1, run_.threads());
  while (workers_.size() < parts) add_worker().evaluator.start_file(notation_);
  run_.parallel_for(parts, [&](std::size_t part, sdk::Sink&) {
    try {
      for (auto row = batch_size_ * part / parts; row < batch_size_ * (part + 1) / parts; ++row)
        evaluate_row(workers_[part], row);
    } catch (const Mistake&) {
      workers_[part].mistake = std::current_exception();
    }
  });
  for (const Worker& worker : workers_) {
    if (worker.mistake) std::rethrow_exception(worker.mistake);
  }
  for (std::size_t row = 0; row < batch_size_; ++row) {
    const PendingRow& pending = batch_[row];
    if (!pending.problem.empty()) {
      if (losses_.empty()) first_problem_line_ = pending.problem_line;
      add_loss(pending.place, "skipped a row", pending.problem);
      continue;
    }
    const RowResult& result = pending.result;
    if (result.role == RowResult::task) tasks.add(result.fields);
    if (result.role == RowResult::step) tasks.add_step(result.fields.name, result.fields.amounts);
    if (++good_rows_ > 1) continue;
    set_row(workers_.front(), row);
    add_run_facts(pending.place);
  }
  batch_size_ = 0;
  texts_.clear();
  cell_spans_.clear();
}

void FileReader::add_document(Row cells) {
  if (good_rows_ + batch_size_ > 0) return;
  workers_.front().evaluator.set_row(cells);
  add_run_facts({});
}

void FileReader::add_run_facts(sdk::Place place) {
  try {
    workers_.front().reader.read_into(facts);
  } catch (const BadRow& error) {
    add_loss(place, "skipped a fact about the run", error.what());
  }
}

void FileReader::add_loss(const sdk::Place& place, std::string_view cause,
                          std::string_view detail) {
  const auto known = losses_.find(cause);
  Losses& losses = known == losses_.end() ? losses_[std::string(cause)] : known->second;
  if (++losses.count <= most_losses_kept) losses.first.push_back({place, std::string(detail)});
}

table::ValueReader FileReader::all_values() const {
  table::ValueReader all(notation_);
  for (const Worker& worker : workers_) all.learn_from(worker.evaluator.functions.values);
  return all;
}

void FileReader::check_values(const sdk::Entry& file) const {
  if (auto doubt = all_values().ambiguity()) {
    std::optional<sdk::Place> place;
    for (const Worker& worker : workers_) {
      const auto own = worker.evaluator.functions.values.ambiguity();
      if (!own || own->is_date != doubt->is_date || !worker.first_guess) continue;
      if (place && place->line <= worker.first_guess->line) continue;
      place = worker.first_guess;
      doubt = own;
    }
    const std::string problem =
        doubt->is_date
            ? fmt::format(
                  "may have the day or the month first, and the file's other dates do not "
                  "show which. Add --plugin={} with --date-order=dmy or --date-order=mdy",
                  mapping_.name)
            : fmt::format(
                  "may have a decimal comma or a thousands separator, and the file's other numbers "
                  "do not show which. Add --plugin={} with --decimal-mark=comma or "
                  "--decimal-mark=point",
                  mapping_.name);
    throw file.error(table::BadValue(doubt->text, problem).what(), place.value_or(sdk::Place()));
  }
}

// A file in which every task is lost is an error, and not a run without tasks.
void FileReader::check_losses(const sdk::Entry& file) const {
  if (losses_.empty()) return;
  const Loss& first = losses_.begin()->second.first.front();
  const std::string line =
      first_problem_line_ > 0 ? fmt::format(", line {}", first_problem_line_) : "";
  throw file.error(fmt::format("{}. No task can be read with the mapping {}{}", first.detail,
                               mapping_.path, line),
                   first.place);
}

void FileReader::send_warnings(const sdk::Entry& file) {
  for (auto& [cause, losses] : losses_) {
    std::ranges::stable_sort(losses.first, {}, [](const Loss& each) { return each.place.line; });
    for (std::size_t i = 0; i < losses.count; ++i) {
      const Loss& loss = losses.first[std::min(i, losses.first.size() - 1)];
      run_.warn({file, loss.place, cause, loss.detail, true});
    }
  }
  for (const RowWarning& warning : mapping_.warnings) {
    std::optional<sdk::Place> first;
    for (const Worker& worker : workers_) {
      const auto own = worker.warnings.find(&warning);
      if (own != worker.warnings.end() && (!first || own->second.line < first->line))
        first = own->second;
    }
    if (first) run_.warn({file, *first, warning.text, {}, warning.is_incomplete});
  }
}

}  // namespace mapping
