// Parses and fills the texts with `{{ expressions }}` that give a mapping's advice and settings.
#pragma once

#include "mapping/evaluator.hpp"

namespace mapping {

// Replaces each run of white space by one space, so that a mapping can wrap its prose.
std::string on_one_line(std::string_view text);

TemplateLine parse_line(std::string_view text, const Origin& origin);
std::vector<Paragraph> parse_paragraphs(std::string_view text, Origin origin);

// Returns nullopt if any expression of the line is null.
std::optional<std::string> fill(const TemplateLine& line, Evaluator& evaluator);

}  // namespace mapping
