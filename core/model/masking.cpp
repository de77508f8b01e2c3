#include "model/masking.hpp"

#include <algorithm>

#include <analyzer/sdk/text.hpp>
#include <fmt/format.h>

#include "model/table_builder.hpp"

namespace analyzer {
namespace {

// If the table lists settings, returns the column that names the values to its right.
std::optional<std::size_t> column_of_names(const Table& table) {
  const auto is_text = [](const Column& column) { return column.type == Type::text; };
  const auto holds_names = [&](const Column& column) {
    const std::string name = sdk::lower_case(column.name);
    return is_text(column) &&
           std::ranges::any_of(
               std::array{"name", "key", "setting", "prop", "option", "param", "var"},
               [&](const char* word) { return sdk::contains(name, word); });
  };
  const auto value = table.find_column("value");
  if (value > 0 && is_text(table.columns[*value - 1])) return *value - 1;
  const bool is_list = std::ranges::all_of(table.columns, is_text) && !table.columns.empty();
  return is_list && holds_names(table.columns.front()) ? std::optional<std::size_t>(0)
                                                       : std::nullopt;
}

class TableMasker {
 public:
  TableMasker(const Table& table, const Secrets& secrets)
      : table_(table), secrets_(secrets), names_at_(column_of_names(table)) {}

  // Returns nullopt if the table holds no secret.
  std::optional<Table> masked() {
    if (!has_secret()) return std::nullopt;
    TableBuilder rows = TableBuilder::replacing(table_);
    std::vector<std::optional<std::string>> texts(table_.columns.size());
    table_.for_each_row([&](Row row) {
      std::vector<Value> cells = row.cells();
      for (std::size_t i = 0; i < cells.size(); ++i) {
        texts[i] = masked_cell(row, i);
        if (const auto& text = texts[i]) cells[i] = *text;
      }
      rows.add(cells);
    });
    return std::move(rows).finish();
  }

 private:
  bool has_secret() {
    const auto has_secret_name = [&](const Column& each) {
      return each.type == Type::text && each.name != "key" && secrets_.may_name_secret(each.name);
    };
    const bool has_named_secrets = std::ranges::any_of(table_.columns, has_secret_name);
    if (!table_.may_hold_secrets && !secrets_.has_learnt() && !has_named_secrets) return false;
    // Unless a name can make a cell secret, its place does not matter, and there are fewer texts.
    if (!has_named_secrets && !names_at_) return has_secret_text();
    bool found = false;
    table_.for_each_row([&](Row row) {
      for (std::size_t i = 0; i < row.size() && !found; ++i)
        found = masked_cell(row, i).has_value();
    });
    return found;
  }

  bool has_secret_text() const {
    for (const RowGroup& group : table_.row_groups) {
      const TextReader texts(table_, group);
      for (Name number = 1; number <= texts.size(); ++number) {
        if (secrets_.in_text(texts[number])) return true;
      }
    }
    return false;
  }

  std::optional<std::string> masked_cell(Row row, std::size_t column) {
    if (table_.columns[column].type != Type::text) return std::nullopt;
    const auto text = optional_of<std::string_view>(row[column]);
    if (!text || text->empty()) return std::nullopt;
    if (names_at_ && column > *names_at_) {
      return secrets_.in_setting(optional_of<std::string_view>(row[*names_at_]).value_or(""),
                                 *text);
    }
    // A table interns its texts, so a text that repeats has the same address each time.
    CleanCell& clean =
        clean_cells_[(std::hash<const char*>()(text->data()) + column) % clean_cells_.size()];
    if (clean == CleanCell(text->data(), column)) return std::nullopt;
    const std::string& name = table_.columns[column].name;
    // The host's column `key` holds the keys of groups.
    auto changed = name == "key" ? secrets_.in_text(*text) : secrets_.in_value(name, *text);
    if (!changed) clean = {text->data(), column};
    return changed;
  }

  const Table& table_;
  const Secrets& secrets_;
  std::optional<std::size_t> names_at_;
  // Recent cells that held no secret, each as its text's address and its column.
  using CleanCell = std::pair<const char*, std::size_t>;
  std::vector<CleanCell> clean_cells_ =
      std::vector<CleanCell>(std::min<std::size_t>(table_.row_count + 1, 16381));
};

void mask_table(Table& table, const Secrets& secrets) {
  if (auto masked = TableMasker(table, secrets).masked()) table = std::move(*masked);
}

void mask_layout(Blob& layout, const Secrets& secrets) {
  if (auto masked = secrets.in_layout(layout.bytes())) layout = Blob(std::move(*masked));
}

void mask_settings(TextMap& settings, const Secrets& secrets) {
  TextMap masked;
  for (const auto& [name, value] : settings) {
    // The host chose these names, so an input's pattern such as "key" does not apply to them.
    const bool is_own = contains({"job_key", "run_id"}, name);
    masked[secrets.in_text(name).value_or(name)] =
        (is_own ? secrets.in_text(value) : secrets.in_setting(name, value)).value_or(value);
  }
  settings = std::move(masked);
}

void mask_finding(Finding& finding, const Secrets& secrets) {
  secrets.mask(finding.message);
  secrets.mask(finding.advice);
  // The suggestions have served their purpose, and the report `tuning` holds them masked.
  finding.suggestions.clear();
  if (finding.group) secrets.mask(*finding.group);
  if (finding.resource) secrets.mask(*finding.resource);
  for (Fact& fact : finding.evidence) {
    if (auto* text = std::get_if<std::string>(&fact.value)) {
      *text = secrets.in_value(fact.name, *text).value_or(*text);
    }
  }
}

void mask_live_run(LiveRun& live, const Secrets& secrets) {
  for (GroupProgress& group : live.groups) {
    for (std::string* text : {&group.name, &group.label}) secrets.mask(*text);
  }
  for (RunningTask& task : live.tasks_running) {
    for (std::string* text : {&task.name, &task.group, &task.resource}) secrets.mask(*text);
  }
}

void mask_run(RunResult& run, const Secrets& secrets) {
  RunInfo& info = run.info;
  for (std::string* text : {&info.input, &info.name, &info.cause}) secrets.mask(*text);
  mask_settings(info.settings, secrets);
  mask_settings(info.attributes, secrets);
  for (Finding& finding : run.findings) mask_finding(finding, secrets);
  for (std::string& warning : run.warnings) secrets.mask(warning);
  for (Table& table : run.reports) mask_table(table, secrets);
  if (run.model) mask_table(*run.model, secrets);
  if (run.live) mask_live_run(*run.live, secrets);
  mask_layout(run.classic, secrets);
  for (ClassicFile& file : run.classic_files) mask_layout(file.bytes, secrets);
}

}  // namespace

void mask_result(Result& result, Secrets secrets) {
  for (const RunResult& run : result.runs) {
    for (const auto& [name, value] : run.info.settings) secrets.learn(name, value);
  }
  for (RunResult& run : result.runs) {
    for (const std::string& setting : secrets.unusable_patterns()) {
      const std::string warning =
          fmt::format("{}: its pattern {} is not applied, as RE2 does not understand it",
                      run.info.input, setting);
      if (run.info.settings.contains(setting) && !contains(run.warnings, warning)) {
        run.warnings.push_back(warning);
      }
    }
    mask_run(run, secrets);
  }
  for (InputError& error : result.errors) {
    secrets.mask(error.input);
    secrets.mask(error.message);
  }
  for (std::string& warning : result.warnings) secrets.mask(warning);
  for (std::string& note : result.notes) secrets.mask(note);
}

}  // namespace analyzer
