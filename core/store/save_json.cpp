// Streams the result, a row a line. Boost.JSON writes only the strings: it would need the whole
// result as a tree, and writes 100.0 as 1E2.
#include "base/unicode.hpp"
#include "model/exact.hpp"
#include "render/data/rows.hpp"
#include "render/formats.hpp"

namespace analyzer {
namespace {

std::string quote_or_null(std::string_view text) { return text.empty() ? "null" : quote(text); }

void append_row(std::string& line, Cells row) {
  line += '[';
  for (const Value& cell : row) {
    if (&cell != row.data()) line += ", ";
    append_json(line, cell);
  }
  line += ']';
}

// An object or array with one member on each line.
class Container {
 public:
  Container(Output& out, std::string_view brackets, std::size_t depth = 0)
      : out_(out), closing_(brackets.substr(1)), depth_(depth) {
    out.write(brackets.substr(0, 1));
  }

  void element(std::string_view json) {
    out_.write(empty_ ? "\n" : ",\n");
    empty_ = false;
    out_.write(std::string(2 * (depth_ + 1), ' '));
    out_.write(json);
  }
  void member(std::string_view key, std::string_view json) {
    element(fmt::format("{}: {}", quote(key), json));
  }

  // The elements of an array that has no others.
  void rows(const Table& table, unsigned threads) {
    const std::string indent(2 * (depth_ + 1), ' ');
    const auto format = [&](std::size_t number, Cells row, std::string& text) {
      append_row(text.append(number == 0 ? "\n" : ",\n").append(indent), row);
    };
    write_rows(table, format, threads, out_);
    empty_ = table.row_count == 0;
  }

  // Each of these is closed before anything more is added here.
  Container object() {
    element("");
    return {out_, "{}", depth_ + 1};
  }
  Container object(std::string_view key) {
    member(key, "");
    return {out_, "{}", depth_ + 1};
  }
  Container array(std::string_view key) {
    member(key, "");
    return {out_, "[]", depth_ + 1};
  }

  void close() {
    if (!empty_) out_.write("\n" + std::string(2 * depth_, ' '));
    out_.write(closing_);
    if (depth_ == 0) out_.write("\n");
  }

 private:
  Output& out_;
  std::string_view closing_;
  std::size_t depth_;
  bool empty_ = true;
};

void write_table(Container& parent, const Table& table, unsigned threads) {
  Container object = parent.object(table.name);
  if (table.of_plugin) {
    // A later host may have a report of this name.
    object.member("of_plugin", "true");
    object.member("title", quote(table.title));
  }
  Container columns = object.array("columns");
  for (const Column& column : table.columns) {
    columns.element(fmt::format(R"({{"name": {}, "type": "{}", "unit": {}}})", quote(column.name),
                                name_of(column.type), quote(column.unit)));
  }
  columns.close();

  Container rows = object.array("rows");
  rows.rows(table, threads);
  rows.close();
  if (table.rows_left_out > 0) object.member("rows_left_out", std::to_string(table.rows_left_out));
  object.close();
}

void write_map(Container& parent, std::string_view key, const TextMap& map) {
  Container object = parent.object(key);
  for (const auto& [name, value] : map) object.member(name, quote(value));
  object.close();
}

void write_finding(Container& findings, const Finding& finding) {
  const auto cell = [](const Value& value) {
    std::string text;
    append_json(text, value);
    return text;
  };
  Container object = findings.object();
  object.member("kind", quote(finding.kind));
  object.member("severity", quote(name_of(finding.severity)));
  object.member("group", cell(or_null(finding.group)));
  object.member("resource", cell(or_null(finding.resource)));
  object.member("cost_ns", cell(or_null(finding.cost_ns)));
  object.member("share", cell(or_null(finding.share)));
  if (finding.price) object.member("price", cell(*finding.price));
  object.member("message", quote(finding.message));
  object.member("evidence", evidence_text(finding));
  object.member("advice", quote(finding.advice));
  object.close();
}

void write_info(Container& object, const RunInfo& info) {
  object.member("plugin", quote(info.plugin));
  object.member("input", quote(info.input));
  object.member("name", quote(info.name));
  object.member("complete", info.complete ? "true" : "false");
  object.member("outcome", quote(name_of(info.outcome)));
  object.member("cause", quote_or_null(info.cause));
  object.member("clock", quote(name_of(info.clock)));
  if (info.tasks_nest) object.member("tasks_nest", "true");
  if (!info.slice.where.empty()) {
    Container where = object.array("where");
    for (const std::string& condition : info.slice.where) where.element(quote(condition));
    where.close();
  }
  if (info.slice.group_by) object.member("group_by", quote(*info.slice.group_by));
  write_map(object, "attributes", info.attributes);
  write_map(object, "settings", info.settings);
}

void write_run(Container& runs, const RunResult& run, unsigned threads) {
  Container object = runs.object();
  write_info(object, run.info);
  Container reports = object.object("reports");
  for (const Table& table : run.reports) write_table(reports, table, threads);
  reports.close();
  Container findings = object.array("findings");
  for (const Finding& finding : run.findings) write_finding(findings, finding);
  findings.close();
  Container warnings = object.array("warnings");
  for (const std::string& warning : run.warnings) warnings.element(quote(warning));
  warnings.close();
  object.close();
}

Container document(Output& out) {
  Container top(out, "{}");
  top.member("schema_version", std::to_string(result_schema_version));
  return top;
}

void write_tables_of_no_run(std::span<const Table> tables, const Style& style, Output& out) {
  Container top = document(out);
  Container reports = top.object("reports");
  for (const Table& table : tables) write_table(reports, table, style.threads);
  reports.close();
  top.close();
}

}  // namespace

void render_json(const Result& result, const Style& style, Output& out) {
  Container top = document(out);
  if (result.base) {
    Container base = top.object("base");
    write_info(base, result.base->info);
    base.close();
  }
  Container runs = top.array("runs");
  for (const RunResult& run : result.runs) write_run(runs, run, style.threads);
  runs.close();
  Container errors = top.array("errors");
  for (const InputError& error : result.errors) {
    errors.element(
        fmt::format(R"({{"input": {}, "message": {}}})", quote(error.input), quote(error.message)));
  }
  errors.close();
  top.close();
}

void render_json_list(const Table& table, const Style& style, Output& out) {
  write_tables_of_no_run(std::span(&table, 1), style, out);
}

void render_json_fleet(const FleetReport& report, const Style& style, Output& out) {
  write_tables_of_no_run(report.tables, style, out);
}

}  // namespace analyzer
