#include "engine/json_files.hpp"

#include <analyzer/json.hpp>

#include "input/content.hpp"
#include "input/limits.hpp"

namespace analyzer {
namespace {

json::Ending read_json(json::Reader& reader, Source& source) {
  return reader.read([&](std::span<char> buffer) { return source.read(buffer); });
}

}  // namespace

std::string problem_in_first_json_record(const Entry& file) {
  constexpr std::uint64_t most_bytes = 4 << 20;
  // The printable characters of its start show whether it is meant to be JSON, in any encoding.
  std::string start(PeekedSource(open_content(file, Content::binary)).head().substr(0, 256));
  const bool is_text =
      valid_utf8_length(start) > 0 && start.substr(0, 2).find('\0') == std::string::npos;
  std::erase_if(start, [](unsigned char each) { return std::isgraph(each) == 0; });
  if (!is_text)
    return start.starts_with("{\"") || start.starts_with("[{") ? std::string(must_be_utf8) : "";
  if (!start.starts_with('{') && !start.starts_with('[')) return "";
  PeekedSource source(open_content(file, Content::text));
  const json::Node nothing;
  json::Reader reader(nothing);
  const json::Ending ending = read_json(reader.limit(most_bytes), source);
  if (is_limit_message(ending.cause)) return ending.cause;
  return ending.state == json::Ending::truncated ? "it is JSON that is cut off in its first record"
                                                 : "";
}

Strings plugins_of_exported_trace(const Entry& file) {
  // Every version of core/render/trace/trace.cpp has begun so.
  constexpr std::string_view start =
      "{\"traceEvents\":[\n"
      R"({"ph":"M","name":"process_name","pid":1,"tid":1,)";
  Strings plugins;
  try {
    PeekedSource source(open_content(file, Content::text));
    if (!source.head().starts_with(start)) return plugins;
    json::Node root;
    root["otherData"]["runs"].elements()["plugin"].on_value([&](const json::Value& name) {
      if (!contains(plugins, name.text)) plugins.emplace_back(name.text);
    });
    json::Reader reader(root);
    read_json(reader, source);
  } catch (const std::runtime_error&) {
    // The plugin that claimed the file says what is wrong with it.
    plugins.clear();
  }
  return plugins;
}

}  // namespace analyzer
