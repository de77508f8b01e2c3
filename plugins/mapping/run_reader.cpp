#include "mapping/run_reader.hpp"

#include <fmt/format.h>

#include "mapping/files.hpp"
#include "mapping/row_reader.hpp"
#include "mapping/rows.hpp"

namespace mapping {
namespace {

struct Loss {
  sdk::Place place;
  std::string detail;
};

// The host shows only the first few warnings of a cause, and counts the rest.
struct Losses {
  static constexpr std::size_t most_kept = 20;
  std::vector<Loss> first;
  std::size_t count = 0;
};

// What one pass over a file found, apart from its tasks. A second pass replaces it.
struct FilePass {
  std::map<std::string, Losses, std::less<>> losses;  // by cause
  std::map<const RowWarning*, sdk::Place> warnings;
  std::size_t good_rows = 0;
  std::optional<sdk::Place> first_guess;  // the row with the first ambiguous value
};

class RunReader : RowSink {
 public:
  RunReader(const Mapping& mapping, const sdk::Call& call)
      : mapping_(mapping), call_(call), run_(call.open_run()) {
    evaluator_.functions.option = [&](std::string_view name) { return call_.option(name); };
    const auto& columns = evaluator_.columns();
    path_index_ = std::ranges::find(columns, path_column, &InputColumn::name) - columns.begin();
  }

  // `path` is the value of the column _path. Throws sdk::Error, and then keeps none of its tasks.
  void read_file(const sdk::Entry& file, std::string_view path) {
    path_ = path;
    const std::size_t earlier_tasks = tasks_.size();
    const RunFacts earlier_facts = facts_;
    table::ValueReader& values = evaluator_.functions.values;
    const auto read_with = [&](table::Notation notation) {
      tasks_.keep_first(earlier_tasks);
      facts_ = earlier_facts;
      values = table::ValueReader(notation);
      read_rows(file);
    };
    try {
      read_with(stated_notation());
      if (values.guessed_wrongly()) read_with(values.notation());
      check_pass(file);
    } catch (const sdk::Error&) {
      tasks_.keep_first(earlier_tasks);
      throw;
    }
    send_warnings(file);
  }

  void warn(const sdk::Warning& warning) { run_.warn(warning); }

  void finish() && {
    run_.describe({.name = facts_.name,
                   .clock = tasks_.has_dates() || facts_.start_ns >= sdk::year_1990_ns
                                ? sdk::Clock::epoch
                                : sdk::Clock::relative,
                   .outcome = facts_.outcome,
                   .cause = facts_.outcome == sdk::Outcome::failed ? facts_.cause : "",
                   .start_ns = facts_.start_ns,
                   .end_ns = facts_.end_ns,
                   .tasks_nest = !mapping_.task.parent.text.empty()});
    const System& system = mapping_.system;
    for (const auto& [key, value] : system.run_attributes) run_.set_attribute(key, value);
    for (const auto& [key, value] : facts_.attributes) {
      if (!value.empty()) run_.set_attribute(key, value);
    }
    run_.set_attribute("default_cores", "unknown");
    if (!system.tuning_needs.empty() && !tasks_.has_metric("peak_memory") &&
        !tasks_.has_metric("cpu_time")) {
      run_.set_attribute("tuning_needs", system.tuning_needs);
    }
    for (const std::string& kind : system.skipped_findings) run_.waive_rule(kind);
    std::move(tasks_).write_to(run_);
  }

 private:
  table::Notation stated_notation() const {
    table::Notation notation = mapping_.input.notation;
    if (const auto order = call_.option(date_order_option)) notation.has_day_first = order == "dmy";
    if (const auto mark = call_.option(decimal_mark_option))
      notation.has_decimal_comma = mark == "comma";
    return notation;
  }

  void read_rows(const sdk::Entry& file) {
    pass_ = {};
    const Input& input = mapping_.input;
    const RowRequest request{input, file, evaluator_.columns()};
    try {
      if (input.reads_lines) return read_lines(request, *this);
      const bool is_json = input.reads_json && (!input.reads_tables || starts_as_json(file));
      is_json ? read_json(request, *this) : read_table(request, *this);
    } catch (const Mistake& mistake) {
      throw file.error(
          fmt::format("the mapping {} does not fit it: {}", mapping_.path, mistake.what()));
    }
  }

  void check_pass(const sdk::Entry& file) const {
    if (const auto doubt = evaluator_.functions.values.ambiguity()) {
      const std::string problem =
          doubt->is_date
              ? "may have the day or the month first, and no other date in the file shows which. "
                "Add --plugin={} with --date-order=dmy or --date-order=mdy"
              : "may have a decimal comma or a thousands separator, and no other number in the "
                "file shows which. Add --plugin={} with --decimal-mark=comma or "
                "--decimal-mark=point";
      throw file.error(
          table::BadValue(doubt->text, fmt::format(fmt::runtime(problem), mapping_.name)).what(),
          pass_.first_guess.value_or(sdk::Place()));
    }
    if (pass_.good_rows > 0 || pass_.losses.empty()) return;
    const Loss& first = pass_.losses.begin()->second.first.front();
    throw file.error(fmt::format("no row can be read with the mapping {}. In this one, {}",
                                 mapping_.path, first.detail),
                     first.place);
  }

  void send_warnings(const sdk::Entry& file) {
    for (const auto& [cause, losses] : pass_.losses) {
      for (std::size_t i = 0; i < losses.count; ++i) {
        const Loss& loss = losses.first[std::min(i, losses.first.size() - 1)];
        run_.warn({file, loss.place, cause, loss.detail, true});
      }
    }
    for (const auto& [warning, place] : pass_.warnings)
      run_.warn({file, place, warning->text, {}, warning->is_incomplete});
  }

  void set_row(std::vector<std::string_view>& cells) {
    for (std::string_view& cell : cells) {
      for (const std::string& word : mapping_.input.missing_words) {
        if (sdk::equal_ignoring_case(cell, word)) cell.remove_suffix(cell.size());
      }
    }
    if (path_index_ < cells.size()) cells[path_index_] = path_;
    evaluator_.set_row(cells);
  }

  void add_row(std::vector<std::string_view>& cells, sdk::Place place,
               std::int64_t record) override {
    set_row(cells);
    try {
      for (const RowWarning& each : mapping_.warnings) {
        if (!pass_.warnings.contains(&each) && evaluator_.is_true(each.when))
          pass_.warnings[&each] = place;
      }
      rows_.add_to(tasks_);
      if (++pass_.good_rows == 1) add_run_facts(place);
    } catch (const BadRow& error) {
      add_loss(place, "skipped a row",
               record > 0 ? fmt::format("record {}: {}", record, error.what()) : error.what());
    }
    // A later value may settle the doubt, and a doubt of the other sort may then arise.
    if (!evaluator_.functions.values.ambiguity()) {
      pass_.first_guess.reset();
    } else if (!pass_.first_guess) {
      pass_.first_guess = place;
    }
  }

  void add_document(std::vector<std::string_view>& cells) override {
    set_row(cells);
    add_run_facts({});
  }

  void add_run_facts(sdk::Place place) {
    try {
      rows_.add_to(facts_);
    } catch (const BadRow& error) {
      add_loss(place, "skipped a fact about the run", error.what());
    }
  }

  void add_loss(sdk::Place place, std::string_view cause, std::string_view detail) override {
    Losses& losses = pass_.losses[std::string(cause)];
    if (++losses.count <= Losses::most_kept) losses.first.push_back({place, std::string(detail)});
  }

  const Mapping& mapping_;
  const sdk::Call& call_;
  sdk::Run run_;
  Evaluator evaluator_{row_expressions(mapping_), mapping_.values};
  RowReader rows_{mapping_, evaluator_, run_};
  Tasks tasks_{mapping_};
  RunFacts facts_;
  FilePass pass_;
  std::size_t path_index_;
  std::string_view path_;
};

// Returns the file's path below the folder of its run, or its name if the run has no folder.
std::string_view path_in_run(const sdk::Entry& file, const sdk::Entry& first) {
  if (!first.is_folder() || !file.path().starts_with(first.path())) return file.name();
  const std::string_view below = file.path().substr(first.path().size());
  return below.substr(below.starts_with('/') ? 1 : 0);
}

}  // namespace

void read_run(const Mapping& mapping, const sdk::Call& call, const sdk::Unit& unit) {
  const sdk::Entry& first = unit.front();
  const std::span files = std::span(unit).subspan(first.is_folder() ? 1 : 0);
  if (files.empty()) throw first.error("it holds no file that " + mapping.name + " recognises");
  RunReader reader(mapping, call);
  std::vector<sdk::Error> errors;
  for (const sdk::Entry& file : files) {
    try {
      reader.read_file(file, path_in_run(file, first));
    } catch (const sdk::Error& error) {
      reader.warn(sdk::loss_of(file, errors.emplace_back(error)));
    }
  }
  if (errors.size() == files.size()) throw sdk::Error(errors.front());
  std::move(reader).finish();
}

}  // namespace mapping
