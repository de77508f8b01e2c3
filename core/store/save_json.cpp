#include "model/json_writer.hpp"
#include "store/json_file.hpp"

namespace analyzer {
namespace {

class ResultWriter {
 public:
  ResultWriter(unsigned threads, const ByteSink& write) : threads_(threads), write_(write) {}

  void write(const Result& result) && {
    json_.begin_object().member("schema_version", json_schema_version);
    result.tables.empty() ? write_runs(result) : write_reports(result.tables);
    json_.end();
    write_(text_ += '\n');
  }

 private:
  void write_runs(const Result& result) {
    if (result.base) {
      json_.key("base").begin_object();
      write_info(result.base->info);
      json_.end();
    }
    json_.key("runs").begin_array();
    for (const RunResult& run : result.runs) {
      json_.begin_object();
      write_info(run.info);
      write_reports(run.reports);
      json_.key("findings").begin_array();
      for (const Finding& finding : run.findings) write_finding(finding);
      json_.end();
      write_list("warnings", run.warnings);
      json_.end();
    }
    json_.end().key("errors").begin_array();
    for (const InputError& error : result.errors) {
      json_.begin_object(JsonWriter::one_line)
          .member("input", error.input)
          .member("message", error.message)
          .end();
    }
    json_.end();
  }

  void write_info(const RunInfo& info) {
    json_.member("plugin", info.plugin).member("input", info.input).member("name", info.name);
    json_.member("complete", info.complete).member("outcome", name_of(info.outcome));
    json_.member("cause", text_or_null(info.cause)).member("clock", name_of(info.clock));
    if (info.tasks_nest) json_.member("tasks_nest", true);
    if (!info.slice.where.empty()) write_list("where", info.slice.where);
    if (info.slice.group_by) json_.member("group_by", *info.slice.group_by);
    write_map("attributes", info.attributes);
    write_map("settings", info.settings);
  }

  void write_list(std::string_view key, const Strings& texts) {
    json_.key(key).begin_array();
    for (const std::string& text : texts) json_.value(text);
    json_.end();
  }

  void write_map(std::string_view key, const TextMap& texts) {
    json_.key(key).begin_object();
    for (const auto& [name, text] : texts) json_.member(name, text);
    json_.end();
  }

  void write_finding(const Finding& finding) {
    json_.begin_object().member("kind", finding.kind).member("severity", name_of(finding.severity));
    json_.member("group", or_null(finding.group)).member("resource", or_null(finding.resource));
    json_.member("cost_ns", or_null(finding.cost_ns)).member("share", or_null(finding.share));
    if (finding.price) json_.member("price", *finding.price);
    json_.member("message", finding.message).key("evidence").raw(evidence_text(finding));
    json_.member("advice", finding.advice).end();
  }

  void write_reports(const std::vector<Table>& tables) {
    json_.key("reports").begin_object();
    for (const Table& table : tables) {
      json_.key(table.name).begin_object();
      // A later host may have a report of the same name.
      if (table.of_plugin) json_.member("of_plugin", true).member("title", table.title);
      json_.key("columns").begin_array();
      for (const Column& column : table.columns) {
        json_.begin_object(JsonWriter::one_line).member("name", column.name);
        json_.member("type", name_of(column.type)).member("unit", column.unit).end();
      }
      json_.end().key("rows").begin_array();
      if (table.row_count > 0) write_rows(table);
      json_.end();
      if (table.rows_left_out > 0)
        json_.member("rows_left_out", static_cast<std::int64_t>(table.rows_left_out));
      json_.end();
    }
    json_.end();
  }

  // The rows are formatted on several threads, so to the main writer they are a single element.
  void write_rows(const Table& table) {
    json_.raw("");
    write_(std::exchange(text_, {}));
    const std::string separator = ",\n" + std::string(2 * json_.depth(), ' ');
    const auto format = [&](const Row& row, std::string& text) {
      if (row.number() > 0) text += separator;
      JsonWriter line(text, JsonWriter::one_line);
      line.begin_array();
      for (std::size_t i = 0; i < row.size(); ++i) line.value(row[i]);
      line.end();
    };
    format_rows(table, format, threads_, write_);
  }

  unsigned threads_;
  const ByteSink& write_;
  std::string text_;
  JsonWriter json_{text_, JsonWriter::indented};
};

}  // namespace

void save_json(const Result& result, unsigned threads, const ByteSink& write) {
  ResultWriter(threads, write).write(result);
}

}  // namespace analyzer
