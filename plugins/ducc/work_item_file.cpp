// Reads a file of work items, in any of the layouts that DUCC versions have written.
#include <analyzer/json.hpp>
#include <fmt/format.h>

#include "ducc/java_stream.hpp"
#include "ducc/work_items.hpp"

namespace ducc {
namespace {

namespace json = analyzer::json;

// The fields have the same names in JSON and in a Java stream.
constexpr std::array<std::pair<std::string_view, std::int64_t Times::*>, 4> time_fields{
    {{"millisAtStart", &Times::start},
     {"millisAtQueued", &Times::queued},
     {"millisAtOperating", &Times::operating},
     {"millisAtFinish", &Times::finish}}};
constexpr std::array<std::pair<std::string_view, TextId Record::*>, 4> text_fields{
    {{"wiId", nullptr}, {"node", &Record::node}, {"pid", &Record::pid}, {"tid", &Record::tid}}};

// Builds each record from its fields, checks it, and adds it to the work items.
class RecordBuilder {
 public:
  RecordBuilder(const sdk::Entry& file, WorkItems& items, sdk::Sink& warnings)
      : file_(file), items_(items), warnings_(warnings) {}

  sdk::Place place;  // where the current record starts, if known

  void start() {
    ++number_;
    record_.state = State::unknown;
    record_.at_ms = {};
    record_.id.reset();
    record_.node = record_.pid = record_.tid = 0;
    seq_.reset();
    bad_field_ = {};
  }

  void set_seq(sdk::Figure seq) { seq_ = seq; }

  void set_state(std::string_view name) {
    const auto* known = std::ranges::find(state_names, name);
    const bool is_known = known != state_names.end();
    if (!is_known) warn("a state is read as unknown", name, false);
    record_.state = is_known ? static_cast<State>(known - state_names.begin()) : State::unknown;
  }

  void set_time(std::size_t field, sdk::Figure ms) {
    if (!ms || *ms > max_time_ms) bad_field_ = time_fields[field].first;
    record_.at_ms.*time_fields[field].second = ms.value_or(-1);
  }

  bool keeps_texts() const { return items_.keeps_texts; }

  void set_text(std::size_t field, std::string_view text) {
    if (!items_.keeps_texts) return;
    if (const auto text_id = text_fields[field].second) {
      record_.*text_id = items_.intern(text);
    } else {
      record_.id = id_ = text;
    }
  }

  void set_bad(std::string_view field) { bad_field_ = field; }

  void finish() {
    if (!seq_) bad_field_ = "seqNo";
    if (!bad_field_.empty()) {
      return warn("skipped a work item", fmt::format("no valid {}", bad_field_), true);
    }
    record_.seq = *seq_;
    items_.add(record_);
  }

  void warn(std::string_view cause, std::string_view detail, bool incomplete) const {
    const std::string placed =
        place.line ? std::string(detail) : fmt::format("{} in record {}", detail, number_);
    warnings_.warn({file_, place, cause, placed, incomplete});
  }

  void warn_of(const json::Ending& ending) const {
    if (ending.state == json::Ending::complete) return;
    warnings_.warn({file_, ending.place, ending.cause, {}, true});
  }

 private:
  const sdk::Entry& file_;
  WorkItems& items_;
  sdk::Sink& warnings_;
  std::int64_t number_ = 0;
  Record record_;
  sdk::Figure seq_;
  std::string id_;
  std::string_view bad_field_;
};

void bind_record(json::Node& node, RecordBuilder& record) {
  const auto bind = [&](std::string_view key, auto take) {
    node[key].on_value([take](const json::Value& value) {
      if (value.kind != json::Kind::null) take(value);
    });
  };
  node.on_value([&](const json::Value& value) {
    record.start();
    if (value.is_scalar()) record.finish();
  });
  node.on_end([&] { record.finish(); });
  bind("seqNo", [&](const json::Value& value) { record.set_seq(value.integer()); });
  bind("state", [&](const json::Value& value) { record.set_state(value.text); });
  for (std::size_t i = 0; i < time_fields.size(); ++i) {
    bind(time_fields[i].first,
         [&record, i](const json::Value& value) { record.set_time(i, value.integer()); });
  }
  for (std::size_t i = 0; i < text_fields.size(); ++i) {
    const std::string_view key = text_fields[i].first;
    node[key].on_end([&record, key] { record.set_bad(key); });  // an object or array is no text
    if (!record.keeps_texts()) continue;
    bind(key, [&record, i](const json::Value& value) {
      if (value.is_scalar()) record.set_text(i, value.text);
    });
  }
}

void read_document(const File& file, RecordBuilder& record) {
  json::Node root;
  json::Reader reader(root);
  bind_record(file.content == Content::item_array ? root.elements() : root.other_members(), record);
  reader.expect_records_in(root).recover_in(
      root, [&](const json::Ending& damage) { record.warn_of(damage); });
  record.warn_of(reader.read(file.entry.open_text()));
}

// Parses the first record and returns the text from the next on, as a line may hold several.
std::string_view parse_first(std::string_view text, json::Reader& reader, RecordBuilder& record) {
  const json::Ending ending = reader.read_text(text);
  if (ending.state == json::Ending::complete) return {};
  const bool is_whole = ending.state == json::Ending::trailing_text;
  const std::size_t end = is_whole ? *ending.place.offset : 1;
  if (is_whole && text[end] == '{') return text.substr(end);
  const std::size_t next = std::min(text.find(R"({"seqNo")", end), text.size());
  record.warn(is_whole || next == text.size() ? ending.cause : "the JSON is truncated", {}, true);
  return text.substr(next);
}

// Records are flat, so a line that begins with '{' starts a record even in a pretty-printed file.
// Each record is parsed separately, so that a half-written record cannot swallow the next.
void read_lines(const File& file, RecordBuilder& record) {
  json::Node root;
  json::Reader reader(root);
  bind_record(root, record);
  std::string pending;
  const auto parse_pending = [&] {
    for (std::string_view text = pending; !text.empty();) text = parse_first(text, reader, record);
    pending.clear();
  };
  json::Lines lines(file.entry.open_text(), root);
  while (const auto line = lines.next()) {
    if (lines.ending().state == json::Ending::complete && line->starts_with('{')) {
      if (!pending.empty()) parse_pending();
      record.place = lines.place();
      lines.handle();
      continue;
    }
    const std::size_t first = line->find_first_not_of(" \t");
    if (first == std::string_view::npos) continue;
    if ((*line)[first] == '{') parse_pending();
    if (pending.empty()) record.place = lines.place();
    if (pending.size() + line->size() > sdk::limits().record_bytes) {
      throw file.entry.error(sdk::limits().too_long("the record"), record.place);
    }
    pending += *line;
  }
  parse_pending();
}

void read_objects(const File& file, RecordBuilder& record, sdk::Sink& warnings) {
  const java::Document document(file.entry);
  for (const java::Value& object : document.root().map_values()) {
    if (!object.is_whole()) continue;
    record.start();
    record.set_seq(object["seqNo"].integer());
    if (const auto state = object["state"].text()) record.set_state(*state);
    for (std::size_t i = 0; i < time_fields.size(); ++i) {
      record.set_time(i, object[time_fields[i].first].integer().value_or(-1));
    }
    for (std::size_t i = 0; i < text_fields.size(); ++i) {
      if (const auto text = object[text_fields[i].first].text()) record.set_text(i, *text);
    }
    record.finish();
  }
  if (document.damage()) warnings.warn(sdk::loss_of(file.entry, *document.damage()));
}

}  // namespace

void read_work_items(const File& file, WorkItems& items, sdk::Sink& warnings) {
  RecordBuilder record(file.entry, items, warnings);
  items.reserve_for(file.entry.stored_bytes().value_or(0));
  if (file.content == Content::item_lines) {
    read_lines(file, record);
  } else if (file.content == Content::item_objects) {
    read_objects(file, record, warnings);
  } else {
    read_document(file, record);
  }
}

}  // namespace ducc
