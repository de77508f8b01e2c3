#include "hccl/database_layout.hpp"

#include <analyzer/json.hpp>

#include "hccl/keys.hpp"

namespace hccl {
namespace {

struct KnownTable {
  Subject subject;
  bool is_merged;
  const char* name;
};

// A rank's tables come first. If a database has a table under both its current and its old name,
// the first one here is read.
constexpr std::array<KnownTable, 11> known_tables{{
    {Subject::times, false, "CommAnalyzerTime"},
    {Subject::bandwidths, false, "CommAnalyzerBandwidth"},
    {Subject::matrix, false, "CommAnalyzerMatrix"},
    {Subject::steps, false, "StepTraceTime"},
    {Subject::times, true, "ClusterCommunicationTime"},
    {Subject::bandwidths, true, "ClusterCommunicationBandwidth"},
    {Subject::matrix, true, "ClusterCommunicationMatrix"},
    {Subject::steps, true, "ClusterStepTraceTime"},
    {Subject::times, true, "ClusterCommAnalyzerTime"},
    {Subject::bandwidths, true, "ClusterCommAnalyzerBandwidth"},
    {Subject::matrix, true, "ClusterCommAnalyzerMatrix"},
}};

// Returns the columns without which a row would mean nothing.
std::vector<std::string_view> required_columns(Subject subject, bool is_merged) {
  if (subject == Subject::matrix) return {"hccl_op_name", "src_rank", "dst_rank", "transit_size"};
  std::vector<std::string_view> columns;
  if (subject == Subject::times) columns = {"hccl_op_name", elapse_column};
  if (subject == Subject::bandwidths) columns = {"hccl_op_name", transport_column, "transit_size"};
  if (subject == Subject::steps) columns = {"computing", "communication_not_overlapped", "free"};
  if (is_merged && subject == Subject::steps) columns.insert(columns.end(), {"type", "index"});
  if (is_merged && subject != Subject::steps) columns.emplace_back("rank_id");
  return columns;
}

bool has_tables(const Database& database, bool is_merged) {
  return std::ranges::any_of(known_tables, [&](const KnownTable& table) {
    return table.is_merged == is_merged && database.has_table(table.name);
  });
}

DatabaseSurvey::Part survey_tables(const Database& database, bool is_merged,
                                   std::initializer_list<Subject> subjects) {
  DatabaseSurvey::Part part;
  for (const Subject subject : subjects) {
    auto table = open_table(database, subject, is_merged);
    if (!table) continue;
    table->read(nullptr, [&] {
      part.has_rows = true;
      table->stop();
    });
    if (part.has_rows) return {.has_rows = true};
    if (!part.problem && !table->damage().empty()) {
      part.problem = database.entry().error("no row can be read from " + table->damage());
    }
  }
  return part;
}

sdk::Error no_known_table(const Database& database) {
  return database.entry().error(
      is_timeline(database)
          ? "it is the profiler's timeline, which is not read; give the analysis.db or "
            "communication_analyzer.db that was written with it, or the folder of all ranks"
          : "it is an SQLite database without HCCL's tables, such as CommAnalyzerTime, "
            "StepTraceTime or ClusterCommunicationTime");
}

}  // namespace

std::optional<TableReader> open_table(const Database& database, Subject subject, bool is_merged) {
  for (const KnownTable& known : known_tables) {
    if (known.subject != subject || known.is_merged != is_merged) continue;
    if (!database.has_table(known.name)) continue;
    TableReader table(database, known.name);
    for (const std::string_view names : required_columns(subject, is_merged)) table.require(names);
    return table;
  }
  return std::nullopt;
}

std::string_view rank_table_for(Content content) {
  const Subject subject = content == Content::records  ? Subject::times
                          : content == Content::matrix ? Subject::matrix
                                                       : Subject::steps;
  return std::ranges::find(known_tables, subject, &KnownTable::subject)->name;
}

std::int64_t step_in(TableReader& table, TableReader::Column step) {
  const std::string_view text = table.text(step);
  if (text.empty()) return 0;
  const sdk::Figure named = step_in(text);
  return named ? *named : table.natural(step);
}

bool has_communication_or_steps(const Database& database) {
  return has_tables(database, false) || has_tables(database, true);
}

bool is_timeline(const Database& database) {
  return database.has_table("STRING_IDS") &&
         (database.has_table("TASK") || database.has_table("ENUM_API_TYPE"));
}

DatabaseSurvey survey_database(const sdk::Entry& file) try {
  const Database database(file);
  if (!has_communication_or_steps(database)) return {.problem = no_known_table(database)};
  const bool is_merged = has_tables(database, true);
  return {.is_merged = is_merged,
          .parts = {survey_tables(database, is_merged, {Subject::times, Subject::bandwidths}),
                    survey_tables(database, is_merged, {Subject::matrix}),
                    survey_tables(database, is_merged, {Subject::steps})}};
} catch (const sdk::Error& unreadable) {
  return {.problem = unreadable};
}

sdk::Figure first_start_us(const sdk::Entry& file) {
  const Database database(file);
  auto table = open_table(database, Subject::times, false);
  if (!table) return std::nullopt;
  const TableReader::Column start = table->column("start_timestamp");
  sdk::Figure start_us;
  table->read(nullptr, [&] {
    start_us = analyzer::json::Value{analyzer::json::Kind::string, table->text(start)}.integer();
    if (start_us > 0) table->stop();
  });
  return start_us;
}

}  // namespace hccl
