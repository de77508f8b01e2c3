#include "mapping/templates.hpp"

#include <boost/algorithm/string/trim_all.hpp>

namespace mapping {

std::string on_one_line(std::string_view text) {
  return boost::trim_fill_copy(std::string(text), " ");
}

TemplateLine parse_line(std::string_view text, const Origin& origin) {
  TemplateLine line;
  for (auto open = text.find("{{"); open != std::string_view::npos; open = text.find("{{")) {
    const std::size_t close = text.find("}}", open);
    if (close == std::string_view::npos) throw Mistake(origin, "a {{ has no }} on its line");
    line.texts.emplace_back(text.substr(0, open));
    line.expressions.push_back({std::string(text.substr(open + 2, close - open - 2)), origin});
    if (on_one_line(line.expressions.back().text).empty())
      throw Mistake(origin, "there is no expression between {{ and }}");
    text.remove_prefix(close + 2);
  }
  line.texts.emplace_back(text);
  return line;
}

std::vector<Paragraph> parse_paragraphs(std::string_view text, Origin origin) {
  std::vector<Paragraph> paragraphs(1);
  auto part = &Paragraph::before;
  for (const std::string_view line : sdk::split(text, '\n')) {
    // TOML drops the line end after the opening quotes, so the text starts on the next line.
    ++origin.line;
    const std::string words = on_one_line(line);
    if (words == "{{ for each group }}" && part == &Paragraph::before) {
      part = &Paragraph::for_each_group;
    } else if (words == "{{ end }}" && part == &Paragraph::for_each_group) {
      part = &Paragraph::after;
    } else if (words.empty() && part != &Paragraph::for_each_group) {
      paragraphs.emplace_back();
      part = &Paragraph::before;
    } else {
      (paragraphs.back().*part).push_back(parse_line(line, origin));
    }
  }
  if (part == &Paragraph::for_each_group)
    throw Mistake(origin, "{{ for each group }} has no line {{ end }}");
  return paragraphs;
}

std::optional<std::string> fill(const TemplateLine& line, Evaluator& evaluator) {
  std::string text = line.texts.front();
  for (std::size_t i = 0; i < line.expressions.size(); ++i) {
    const Cell value = evaluator.evaluate(line.expressions[i]);
    if (is_null(value)) return std::nullopt;
    text += text_of(value) + line.texts[i + 1];
  }
  return text;
}

}  // namespace mapping
