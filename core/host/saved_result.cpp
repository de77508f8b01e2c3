#include "saved_result.hpp"

#include <analyzer/json.hpp>
#include <analyzer/sdk/text.hpp>
#include <fmt/format.h>

#include "content.hpp"
#include "unicode.hpp"

namespace analyzer {
namespace {

json::Reader::Source json_source(Source& source) {
  return [&source](std::span<char> buffer) { return source.read(buffer); };
}

// Its type is known only with its column, which may come later.
struct SavedCell {
  json::Kind kind;
  std::string text;

  Value as(Type type) const {
    const json::Value value{kind, text};
    if (kind == json::Kind::null) return {};
    if (kind == json::Kind::boolean) return text == "true";
    if (kind != json::Kind::number) return std::string_view(text);
    return type == Type::integer ? or_null(value.integer()) : or_null(value.real());
  }
};

struct SavedTable {
  bool present = false;
  std::vector<Column> columns;
  std::vector<std::vector<SavedCell>> rows;
  std::size_t rows_left_out = 0;

  Table finish(const std::string& name) const {
    TableBuilder builder(columns);
    for (const std::vector<SavedCell>& saved : rows) {
      std::vector<Value> row;
      for (const SavedCell& cell : saved) {
        row.push_back(cell.as(row.size() < columns.size() ? columns[row.size()].type : Type::null));
      }
      builder.add(row);
    }
    Table table = std::move(builder).finish(name);
    table.rows_left_out = rows_left_out;
    return table;
  }
};

template <class Enum>
Enum enumerator_named(std::string_view name, Enum last) {
  Words names;
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    if (names.emplace_back(name_of(static_cast<Enum>(i))) == name) return static_cast<Enum>(i);
  }
  throw std::invalid_argument(fmt::format("'{}' is none of {}", name, join(names)));
}

template <class Target>
void bind_text(json::Node& node, Target& target) {
  node.on_value([&target](const json::Value& value) {
    if (value.kind == json::Kind::string) target = to_valid_utf8(value.text);
  });
}

template <class Enum>
void bind_enum(json::Node& node, Enum& target, Enum last) {
  node.on_value(
      [&target, last](const json::Value& value) { target = enumerator_named(value.text, last); });
}

class SavedReader {
 public:
  explicit SavedReader(const Words& reports) {
    root["schema_version"].on_value(
        [this](const json::Value& value) { version = value.integer(); });
    json::Node& run = root["runs"].elements();
    bind_info(run);
    bind_finding(run["findings"].elements());
    for (const std::string& name : reports) bind_table(run["reports"][name], tables_[name]);
    run["warnings"].elements().on_value(
        [this](const json::Value& value) { run_.warnings.emplace_back(value.text); });
    run.on_end([this] {
      for (auto& [name, table] : tables_) {
        if (table.present) run_.reports.push_back(std::exchange(table, {}).finish(name));
      }
      runs.push_back(std::exchange(run_, {}));
    });
  }

  json::Node root;
  std::optional<std::int64_t> version;
  std::vector<RunResult> runs;

 private:
  void bind_info(json::Node& run) {
    RunInfo& info = run_.info;
    bind_text(run["plugin"], info.plugin);
    bind_text(run["input"], info.input);
    bind_text(run["name"], info.name);
    bind_text(run["cause"], info.cause);
    bind_enum(run["outcome"], info.outcome, Outcome::failed);
    bind_enum(run["clock"], info.clock, Clock::per_resource);
    run["complete"].on_value(
        [&info](const json::Value& value) { info.complete = value.text != "false"; });
    bind_texts(run["attributes"], info.attributes);
    bind_texts(run["settings"], info.settings);
    bind_text(run["group_by"], info.slice.group_by);
    run["where"].elements().on_value(
        [&info](const json::Value& value) { info.slice.where.emplace_back(value.text); });
  }

  json::Node& members_of(json::Node& object) {
    return object.on_key([this](std::string_view key) { key_ = key; }).other_members();
  }

  void bind_texts(json::Node& object, TextMap& texts) {
    members_of(object).on_value(
        [this, &texts](const json::Value& value) { texts[key_] = value.text; });
  }

  void bind_finding(json::Node& node) {
    bind_text(node["kind"], finding_.kind);
    bind_enum(node["severity"], finding_.severity, Severity::critical);
    bind_text(node["group"], finding_.group);
    bind_text(node["resource"], finding_.resource);
    bind_text(node["message"], finding_.message);
    bind_text(node["advice"], finding_.advice);
    node["cost_ns"].on_value(
        [this](const json::Value& value) { finding_.cost_ns = value.integer(); });
    node["share"].on_value([this](const json::Value& value) { finding_.share = value.real(); });
    node["price"].on_value([this](const json::Value& value) { finding_.price = value.real(); });
    members_of(node["evidence"]).on_value([this](const json::Value& value) {
      if (value.kind == json::Kind::string) {
        finding_.evidence.push_back({key_, std::string(value.text)});
      } else if (const auto integer = sdk::whole_number(value.text)) {
        finding_.evidence.push_back({key_, *integer});
      } else if (const auto real = value.real()) {
        finding_.evidence.push_back({key_, *real});
      }
    });
    node.on_end([this] { run_.findings.push_back(std::exchange(finding_, {})); });
  }

  void bind_table(json::Node& node, SavedTable& table) {
    node.on_end([&table] { table.present = true; });
    json::Node& column = node["columns"].elements();
    bind_text(column["name"], column_.name);
    bind_text(column["unit"], column_.unit);
    bind_enum(column["type"], column_.type, Type::text);
    column.on_end([this, &table] { table.columns.push_back(std::exchange(column_, {})); });
    json::Node& row = node["rows"].elements();
    row.on_value([&table](const json::Value&) { table.rows.emplace_back(); });
    row.elements().on_value([&table](const json::Value& value) {
      table.rows.back().push_back({value.kind, std::string(value.text)});
    });
    node["rows_left_out"].on_value(
        [&table](const json::Value& value) { table.rows_left_out = value.integer().value_or(0); });
  }

  RunResult run_;
  Finding finding_;
  Column column_;
  std::string key_;
  std::map<std::string, SavedTable> tables_;
};

}  // namespace

bool is_saved_result(const Entry& file) {
  if (file.is_folder()) return false;
  constexpr std::uint64_t most_bytes_to_a_key = 4096;
  std::optional<std::string> first_key;
  json::Node root;
  root.on_key([&](std::string_view key) { first_key = first_key.value_or(std::string(key)); });
  const SourcePtr source = open_content(file, Content::text);
  json::Reader(root).limit(most_bytes_to_a_key).read(json_source(*source));
  // Others than the usual one come first once a tool has sorted the keys.
  return contains({"schema_version", "base", "errors", "runs"}, first_key.value_or(""));
}

std::vector<RunResult> read_saved_result(const Entry& file, const Words& reports) {
  const auto damaged = [&](std::string_view cause) {
    return std::runtime_error(fmt::format("{}: {}", shown_path(file.path()), cause));
  };
  SavedReader saved(reports);
  const SourcePtr source = open_content(file, Content::text);
  json::Ending ending;
  try {
    ending = json::Reader(saved.root).read(json_source(*source));
  } catch (const std::invalid_argument& error) {
    throw damaged(fmt::format("the saved result is damaged: {}", error.what()));
  }
  if (saved.version > result_schema_version) {
    throw damaged(
        fmt::format("a later analyzer saved it, in version {} of the format", *saved.version));
  }
  if (ending.state != json::Ending::complete) {
    throw damaged(fmt::format("line {}, byte {}: the saved result is damaged: {}",
                              ending.place.line.value_or(1), ending.place.offset.value_or(0),
                              ending.cause));
  }
  if (!saved.version) throw damaged("it is no saved result, as it has no schema_version");
  return std::move(saved.runs);
}

}  // namespace analyzer
