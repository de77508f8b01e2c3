// Extracts the fenced code blocks of a Markdown page, for the tests that run the docs' examples.
#pragma once

#include <sstream>
#include <string>
#include <vector>

struct Block {
  std::string lead;  // the last line of text before it
  std::string language;
  std::string text;
};

inline std::vector<Block> blocks_of(const std::string& page) {
  std::vector<Block> blocks;
  std::istringstream lines(page);
  std::string lead;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("```")) {
      if (!line.empty()) lead = line;
      continue;
    }
    Block& block = blocks.emplace_back(Block{lead, line.substr(3)});
    while (std::getline(lines, line) && line != "```") block.text += line + "\n";
  }
  return blocks;
}
