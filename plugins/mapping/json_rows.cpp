// The format `json`: one document, or a series of documents such as JSON Lines.
#include "mapping/json_walk.hpp"

namespace mapping {
namespace {

// Large members can come before the records, but a file that is still unknown after this many bytes
// is not worth reading to its end.
constexpr std::uint64_t most_probed_bytes = 64 << 20;

Strings required_names(const Input& input) {
  Strings names;
  for (const Strings& choices : input.required_columns)
    names.insert(names.end(), choices.begin(), choices.end());
  return names;
}

HasColumn seen_by(const JsonWalk& walk, const Strings& names) {
  return [&](const std::string& name) {
    return walk.has_seen[std::ranges::find(names, name) - names.begin()];
  };
}

template <class Read>
bool fits_when_read(const Input& input, Read read) {
  const Strings names = required_names(input);
  JsonWalk walk(input, names);
  const HasColumn has = seen_by(walk, names);
  walk.on_new_column = [&] {
    if (has_required_columns(input, has)) walk.reader().stop();
  };
  read(walk.reader());
  return has_required_columns(input, has);
}

// Returns the rest of the text if another document follows the one that was read, as it does in a
// file whose line ends were lost or are carriage returns. Otherwise it returns an empty text.
std::string_view next_documents(std::string_view text, const json::Ending& ending) {
  if (ending.state != json::Ending::trailing_text) return {};
  text.remove_prefix(std::min<std::size_t>(ending.place.offset.value_or(0), text.size()));
  return text.starts_with('{') ? text : std::string_view();
}

class JsonFile {
 public:
  JsonFile(const RowRequest& request, RowSink& sink)
      : request_(request), sink_(sink), names_(names_for(request)), walk_(request.input, names_) {}

  void read() && {
    const json::Ending ending = walk_.reader().read(request_.file.open_text());
    if (ending.state == json::Ending::empty) throw request_.file.error("it is empty");
    if (is_series(ending)) {
      read_series();
    } else {
      if (!ending.cause.empty()) {
        if (walk_.records.empty()) throw request_.file.error(ending.cause, ending.place);
        is_damaged_ = true;
        if (!is_being_written(ending))
          sink_.add_loss(ending.place, "the rest of the JSON is skipped", ending.cause);
      }
      hand_over({});
    }
    const Strings present(walk_.keys_seen.begin(), walk_.keys_seen.end());
    check_required_columns(request_.input, seen_by(walk_, names_), present);
    // A column may have been in the part that is lost.
    if (has_records_ && !is_damaged_) check_used_columns(request_, seen_by(walk_, names_), present);
  }

 private:
  static Strings names_for(const RowRequest& request) {
    Strings names;
    for (const InputColumn& column : request.columns) names.push_back(column.name);
    for (const std::string& name : required_names(request.input)) names.push_back(name);
    return names;
  }

  // `ending` is that of the file's last document.
  bool is_being_written(const json::Ending& ending) const {
    return ending.state == json::Ending::truncated && request_.file.is_watched();
  }

  // A series may also begin with a damaged line. A single document that is damaged differs in that
  // its first line opens a list or an object, or ends a member.
  bool is_series(const json::Ending& ending) const {
    if (ending.state == json::Ending::complete) return false;
    // sdk::Lines would leave out a second line that is half written.
    if (ending.state == json::Ending::trailing_text && request_.file.is_watched()) return true;
    sdk::Lines lines(request_.file.open_text());
    const std::string_view first = lines.next().value_or("");
    if (!next_documents(first, ending).empty()) return true;
    const bool goes_on = first.starts_with('[') || first.ends_with('[') || first.ends_with('{') ||
                         first.ends_with(',');
    if (goes_on && ending.state != json::Ending::trailing_text) return false;
    while (const auto line = lines.next()) {
      if (line->starts_with('{')) return true;
    }
    return false;
  }

  // Each line that begins with "{" begins a document, so that damage costs only that document.
  void read_series() {
    walk_.records.clear();
    walk_.documents.clear();
    sdk::Lines lines(request_.file.open_text());
    std::string document;
    std::int64_t first_line = 1;
    while (const auto line = lines.next()) {
      if (line->starts_with('{')) {
        read_documents(document, first_line, false);
        document.clear();
        first_line = lines.place().line.value_or(0);
      }
      document.append(*line).append("\n");
    }
    read_documents(document, first_line, true);
  }

  void read_documents(std::string_view text, std::int64_t first_line, bool is_last) {
    while (!text.empty()) text = read_document(text, first_line, is_last);
  }

  // Returns the text of any further documents, and moves `first_line` on to them.
  std::string_view read_document(std::string_view text, std::int64_t& first_line, bool is_last) {
    walk_.start();
    const json::Ending ending = walk_.reader().read_text(text);
    const std::string_view rest = next_documents(text, ending);
    if (rest.empty() && ending.state != json::Ending::complete &&
        ending.state != json::Ending::empty) {
      const std::int64_t lines_in =
          ending.state == json::Ending::truncated ? 1 : ending.place.line.value_or(1);
      is_damaged_ = true;
      if (!is_last || !is_being_written(ending))
        sink_.add_loss({first_line + lines_in - 1}, "skipped damaged JSON", ending.cause);
    }
    hand_over({first_line});
    if (!rest.empty()) first_line += ending.place.line.value_or(1) - 1;
    return rest;
  }

  void hand_over(const sdk::Place& place) {
    const auto fill_cells = [&](const Scope& scope) {
      cells_.assign(names_.size(), {});
      scope.copy_to(cells_);
      cells_.resize(request_.columns.size());
    };
    const bool has_many = !place.line || walk_.records.size() > 1;
    for (std::int64_t number = 1; const auto& record : walk_.records) {
      fill_cells(*record);
      sink_.add_row(cells_, place, has_many ? number++ : 0);
      has_records_ = true;
    }
    if (walk_.records.empty() && !walk_.documents.empty()) {
      fill_cells(*walk_.documents.front());
      sink_.add_document(cells_);
    }
    walk_.records.clear();
    walk_.documents.clear();
  }

  const RowRequest& request_;
  RowSink& sink_;
  const Strings names_;  // the wanted columns, and then the required ones
  JsonWalk walk_;
  std::vector<std::string_view> cells_;
  bool has_records_ = false, is_damaged_ = false;
};

}  // namespace

bool json_fits(const Input& input, std::string_view head) {
  return fits_when_read(input, [&](json::Reader& reader) { reader.read_text(head); });
}

bool whole_json_fits(const Input& input, const sdk::Entry& file) {
  return fits_when_read(
      input, [&](json::Reader& reader) { reader.limit(most_probed_bytes).read(file.open_text()); });
}

void read_json(const RowRequest& request, RowSink& sink) { JsonFile(request, sink).read(); }

}  // namespace mapping
