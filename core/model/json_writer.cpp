#include "model/json_writer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <boost/json/serialize.hpp>

namespace analyzer {

void JsonWriter::start_element() {
  if (depth_ == 0 || std::exchange(follows_key_, false)) return;
  Container& container = open_[depth_ - 1];
  if (!std::exchange(container.is_empty, false)) text_ += container.layout == one_line ? ", " : ",";
  if (container.layout == indented) text_.append("\n").append(2 * depth_, ' ');
}

JsonWriter& JsonWriter::begin(std::string_view brackets, Layout layout) {
  raw(brackets.substr(0, 1));
  open_.at(depth_++) = {brackets[1], layout, true};
  return *this;
}

JsonWriter& JsonWriter::end() {
  const Container& container = open_[--depth_];
  if (container.layout == indented && !container.is_empty)
    text_.append("\n").append(2 * depth_, ' ');
  text_ += container.closing_bracket;
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += open_[depth_ - 1].layout == compact ? ":" : ": ";
  follows_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::value(const Value& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    const auto needs_escape = [](unsigned char each) {
      return each < ' ' || each == '"' || each == '\\';
    };
    if (std::ranges::any_of(*text, needs_escape))
      return raw(boost::json::serialize(boost::json::string_view(*text)));
    raw("\"");
    text_.append(*text) += '"';
    return *this;
  }
  const auto* real = std::get_if<double>(&value);
  if (is_null(value) || (real && !std::isfinite(*real))) return raw("null");
  start_element();
  append_exact(text_, value);
  return *this;
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  start_element();
  text_ += json;
  return *this;
}

}  // namespace analyzer
