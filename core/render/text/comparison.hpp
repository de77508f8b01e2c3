// What people are shown of a comparison when they name no report: only what changed.
#pragma once

#include "model/fields.hpp"
#include "render/formats.hpp"

namespace analyzer {

// The texts are printable. It refers to the result.
struct Digest {
  std::string title;
  std::string verdict;
  bool is_worse = false;
  Words sentences;
  Table groups;
  std::string groups_left_out;
  std::vector<Fields> findings;
  Table settings;
  std::string settings_left_out;
};

// `result` has a base, and one run with the comparison's reports. `rows` bounds each table.
Digest digest_of(const Result& result, std::optional<std::size_t> rows);

void render_digest_text(const Digest& digest, const Style& style, Output& out);
void render_digest_markdown(const Digest& digest, const Style& style, Output& out);

}  // namespace analyzer
