#include "fleet/summary_lines.hpp"

#include <charconv>

#include <analyzer/sdk/limits.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <fmt/format.h>

#include "base/human_units.hpp"
#include "base/secrets.hpp"
#include "base/unicode.hpp"
#include "input/content.hpp"
#include "model/json_writer.hpp"

namespace analyzer::fleet {
namespace {

namespace bj = boost::json;

constexpr std::string_view version_key = "fleet_version";
constexpr std::int64_t lines_version = 1;

// Calls `visit` with the JSON key of each member. Reading and writing share this list.
template <class T, class Visit>
void members_of(T& each, Visit& visit) {
  using Plain = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Plain, Record>) {
    visit("id", each.id)("input", each.input)("number", each.number)("plugin", each.plugin);
  } else if constexpr (std::is_same_v<Plain, Error>) {
    visit("kind", each.kind)("reason", each.reason);
  } else if constexpr (std::is_same_v<Plain, RunSummary>) {
    visit("name", each.name)("named_by_path", each.named_by_path)("complete", each.complete);
    visit("job_key", each.job_key)("identity", each.identity)("restarted", each.restarted);
    visit("outcome", each.outcome)("cause", each.cause)("start_ns", each.start_ns);
    visit("wall_ns", each.wall_ns)("tasks", each.tasks)("failed", each.failed);
    visit("slot_ns", each.slot_ns)("warnings", each.warnings)("warning", each.warning);
    visit("losses", each.losses)("groups", each.groups)("hosts", each.hosts);
  } else if constexpr (std::is_same_v<Plain, Loss>) {
    visit("kind", each.kind)("severity", each.severity)("slot_ns", each.slot_ns);
    visit("message", each.message)("advice", each.advice);
  } else if constexpr (std::is_same_v<Plain, GroupTime>) {
    visit("key", each.key)("total_ns", each.total_ns);
  } else if constexpr (std::is_same_v<Plain, HostShare>) {
    visit("name", each.name)("tasks", each.tasks)("failed", each.failed);
    visit("percent_of_peers", each.percent_of_peers)("lost_slot_ns", each.lost_slot_ns);
  } else if constexpr (std::is_same_v<Plain, Unit>) {
    visit("plugin", each.plugin)("input", each.path)("entries", each.entries);
  } else if constexpr (std::is_same_v<Plain, PendingPath>) {
    visit("path", each.path)("input", each.input)("depth", each.depth);
  } else if constexpr (std::is_same_v<Plain, Claim>) {
    visit("plugin", each.plugin)("path", each.path)("input", each.input)("entry", each.address);
    visit("exported_from", each.exported_from);
  } else if constexpr (std::is_same_v<Plain, PluginWithLogs>) {
    visit("plugin", each.plugin);
  } else {
    static_assert(std::is_same_v<Plain, Address>);
    visit("path", each.path)("members", each.members);
  }
}

// Writes members as JSON. Nulls and empty strings are left out.
struct LineWriter {
  JsonWriter& json;

  template <class T>
  LineWriter& operator()(std::string_view key, const T& member) {
    if (!is_absent(member)) write(json.key(key), member);
    return *this;
  }

  static bool is_absent(const std::string& text) { return text.empty(); }
  static bool is_absent(const Amount& amount) { return !amount; }
  static bool is_absent(const auto& /*other*/) { return false; }

  template <class T>
  static void write(JsonWriter& json, const T& each) {
    if constexpr (std::is_enum_v<T>) {
      json.value(name_of(each));
    } else if constexpr (std::is_same_v<T, Amount>) {
      json.value(or_null(each));
    } else if constexpr (std::is_convertible_v<T, Value>) {
      json.value(each);
    } else if constexpr (std::ranges::range<T>) {
      json.begin_array();
      for (const auto& item : each) write(json, item);
      json.end();
    } else {
      LineWriter inner{json.begin_object()};
      members_of(each, inner);
      json.end();
    }
  }
};

// Reads members from JSON. A missing or null key keeps its default, and unknown keys are ignored.
struct LineReader {
  const bj::object& object;

  template <class T>
  LineReader& operator()(std::string_view key, T& member) {
    const bj::value* value = object.if_contains(key);
    try {
      if (value && !value->is_null()) read(*value, member);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(fmt::format("{}: {}", key, error.what()));
    }
    return *this;
  }

  template <class T>
  static const T& expect(const T* found, std::string_view what) {
    if (!found) throw std::invalid_argument(fmt::format("it is no {}", what));
    return *found;
  }

  static std::string_view text_in(const bj::value& value) {
    return expect(value.if_string(), "text");
  }
  // Texts are masked here too, since an earlier version of analyzer wrote them with their secrets.
  static void read(const bj::value& value, std::string& text) {
    text = masked(std::string(text_in(value)));
  }
  // Paths are not masked, so that their files can be opened.
  static void read(const bj::value& value, Address& address) {
    const bj::object& object = expect(value.if_object(), "object");
    if (const bj::value* path = object.if_contains("path")) address.path = text_in(*path);
    const bj::value* members = object.if_contains("members");
    if (!members || members->is_null()) return;
    for (const bj::value& member : expect(members->if_array(), "list")) {
      address.members.emplace_back(text_in(member));
    }
  }
  static void read(const bj::value& value, bool& flag) {
    flag = expect(value.if_bool(), "boolean");
  }
  static void read(const bj::value& value, std::int64_t& number) {
    number = expect(value.if_int64(), "integer");
  }
  static void read(const bj::value& value, Amount& amount) { read(value, amount.emplace()); }
  static void read(const bj::value& value, Outcome& each) {
    each = enumerator_named(text_in(value), Outcome::failed);
  }
  static void read(const bj::value& value, Severity& each) {
    each = enumerator_named(text_in(value), Severity::critical);
  }
  static void read(const bj::value& value, ErrorKind& each) {
    each = enumerator_named(text_in(value), ErrorKind::unclaimed);
  }
  template <class T>
  static void read(const bj::value& value, std::vector<T>& items) {
    for (const bj::value& item : expect(value.if_array(), "list")) read(item, items.emplace_back());
  }
  template <class T>
  static void read(const bj::value& value, T& each) {
    LineReader inner{expect(value.if_object(), "object")};
    members_of(each, inner);
  }
};

template <class... Parts>
std::string line_with(std::string_view type, const Parts&... parts) {
  std::string line;
  JsonWriter json(line);
  LineWriter writer{json.begin_object().member(version_key, lines_version).member("type", type)};
  (members_of(parts, writer), ...);
  json.end();
  return line + '\n';
}

// JSON holds only UTF-8, and a path must come back exactly.
std::string percent_encoded(const std::string& path) {
  const bool is_text = valid_utf8_length(path) == path.size();
  std::string encoded;
  for (const unsigned char each : path) {
    each == '%' || (each > 127 && !is_text) ? encoded += fmt::format("%{:02X}", each)
                                            : encoded += static_cast<char>(each);
  }
  return encoded;
}

std::string percent_decoded(const std::string& encoded) {
  std::string path;
  for (std::size_t at = 0; at < encoded.size(); ++at) {
    auto byte = static_cast<unsigned char>(encoded[at]);
    if (byte == '%') {
      const char* end = encoded.data() + std::min(at + 3, encoded.size());
      if (std::from_chars(encoded.data() + at + 1, end, byte, 16).ptr - encoded.data() !=
          static_cast<std::ptrdiff_t>(at + 3)) {
        throw std::invalid_argument("a % in a path must be written %25");
      }
      at += 2;
    }
    path += static_cast<char>(byte);
  }
  return path;
}

using PathConversion = std::string (*)(const std::string&);

Address with_paths(Address entry, PathConversion convert) {
  entry.path = convert(entry.path);
  for (std::string& member : entry.members) member = convert(member);
  return entry;
}

Unit with_paths(Unit unit, PathConversion convert) {
  unit.path = convert(unit.path);
  for (Address& entry : unit.entries) entry = with_paths(std::move(entry), convert);
  return unit;
}

// Reads a PendingPath or a Claim. Its paths are not masked, so that their files can be opened.
template <class T>
T read_with_exact_paths(const bj::value& value) {
  T each;
  LineReader::read(value, each);
  each.path = percent_decoded(std::string(LineReader::text_in(value.at("path"))));
  each.input = percent_decoded(std::string(LineReader::text_in(value.at("input"))));
  return each;
}

SearchLine parse_search_line(std::string_view text) {
  const bj::value value = bj::parse(text);
  const std::string_view type = LineReader::text_in(value.at("type"));
  if (type == "path") return read_with_exact_paths<PendingPath>(value);
  if (type == "claim") {
    auto claim = read_with_exact_paths<Claim>(value);
    claim.address = with_paths(std::move(claim.address), percent_decoded);
    return claim;
  }
  if (type != "plugin") throw std::invalid_argument("its type is none of path, claim and plugin");
  PluginWithLogs found;
  LineReader::read(value, found);
  return found;
}

Line parse_line(std::string_view text) {
  boost::system::error_code error;
  const bj::value value = bj::parse(text, error, {}, {.max_depth = sdk::limits().nesting});
  if (error == bj::error::too_deep) throw std::invalid_argument(sdk::limits().too_deep("it"));
  if (valid_utf8_length(text) < text.size()) throw std::invalid_argument(std::string(must_be_utf8));
  if (error) {
    throw std::invalid_argument(error == bj::error::incomplete
                                    ? "it is cut off, or a record was spread over several lines"
                                    : "it is no JSON: " + error.message());
  }
  Amount version;
  std::string type;
  if (value.is_object()) LineReader{value.get_object()}(version_key, version);
  if (!version)
    throw std::invalid_argument(
        "it has no fleet_version, so `analyzer fleet map` or `find` did not write it");
  if (version > lines_version)
    throw std::invalid_argument(
        fmt::format("it is of version {}, and needs a newer analyzer", *version));
  LineReader{value.get_object()}("type", type);
  if (type == "unit") {
    Unit unit;
    LineReader::read(value, unit);
    if (unit.entries.empty()) throw std::invalid_argument("it has no entries");
    return with_paths(std::move(unit), percent_decoded);
  }
  if (type != "run" && type != "error")
    throw std::invalid_argument("its type is none of run, error and unit");
  Record record;
  LineReader::read(value, record);
  if (record.id.empty() || record.input.empty())
    throw std::invalid_argument("it lacks its id or its input");
  if (type == "error") record.content = Error();
  std::visit([&](auto& content) { LineReader::read(value, content); }, record.content);
  return record;
}

// Returns why bytes were lost, or an empty string if none were.
std::string for_each_line(const Entry& file, const std::function<void(std::string_view)>& take) {
  const SourcePtr source = open_content(file, Content::text);
  std::string buffer(64 << 10, 0), line;
  while (const std::size_t count = source->read(buffer)) {
    std::string_view rest(buffer.data(), count);
    for (auto end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
      take(line.append(rest.substr(0, end)));
      line.clear();
      rest.remove_prefix(end + 1);
    }
    if (line.size() + rest.size() > sdk::limits().record_bytes) {
      throw std::runtime_error(sdk::limits().too_long("a line"));
    }
    line += rest;
  }
  take(line);
  return source->damage();
}

}  // namespace

std::string line_of(const Record& record) {
  const std::string_view type = std::holds_alternative<Error>(record.content) ? "error" : "run";
  return std::visit([&](const auto& content) { return line_with(type, record, content); },
                    record.content);
}

std::string line_of(const Unit& unit) {
  return line_with("unit", with_paths(unit, percent_encoded));
}

std::string line_of(const PendingPath& pending) {
  return line_with("path", PendingPath{percent_encoded(pending.path),
                                       percent_encoded(pending.input), pending.depth});
}

std::string line_of(const Claim& claim) {
  return line_with("claim", Claim{.plugin = claim.plugin,
                                  .address = with_paths(claim.address, percent_encoded),
                                  .path = percent_encoded(claim.path),
                                  .input = percent_encoded(claim.input),
                                  .exported_from = claim.exported_from});
}

void read_search_lines(const Entry& file, const std::function<void(SearchLine)>& take) {
  for_each_line(file, [&](std::string_view text) {
    if (!text.empty()) take(parse_search_line(text));
  });
}

void read_lines(const Entry& file, const std::function<void(Line)>& take) {
  std::int64_t number = 0, skipped = 0;
  std::string first_cause;
  const std::string damage = for_each_line(file, [&](std::string_view text) {
    ++number;
    if (text.find_first_not_of(" \t\r") == std::string_view::npos) return;
    try {
      take(parse_line(text));
    } catch (const std::invalid_argument& error) {
      if (++skipped == 1) first_cause = fmt::format("line {}: {}", number, error.what());
    }
  });
  if (skipped > 1)
    first_cause += fmt::format(" (and {} skipped)", count_with_noun(skipped - 1, "more line"));
  for (const std::string& cause : {damage, first_cause}) {
    if (!cause.empty()) take(error_record(display_path(file.path()), ErrorKind::unreadable, cause));
  }
}

}  // namespace analyzer::fleet
