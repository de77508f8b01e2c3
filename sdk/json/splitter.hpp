#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace analyzer::json {

// Cuts a document into pieces that can be parsed apart. It only follows the brackets, so what it
// says holds as long as the pieces before were valid JSON.
class Splitter {
 public:
  // A container that lies within this many others is never cut, except straight after its bracket.
  explicit Splitter(std::size_t whole_depth) : whole_depth_(whole_depth) {}

  // A short text that takes a parser to where the next piece begins, such as {"events":[""
  std::string opening() const;

  // `text` begins the next piece. Gives the piece's length. None if the text has no bracket or ends
  // the document, and then the splitter is of no more use.
  std::optional<std::size_t> cut(std::string_view text);

 private:
  std::size_t whole_depth_;
  std::vector<std::string> open_;  // each container's bracket, after its key if it has one
  bool after_value_ = false;
};

}  // namespace analyzer::json
