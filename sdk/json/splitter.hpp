// Cuts a document into pieces that threads can parse independently, for json::Reader.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace analyzer::json {

// It follows only the brackets, so a cut is right only if the earlier pieces were valid JSON.
class Splitter {
 public:
  // A container nested inside `whole_depth` others is cut only right after its opening bracket.
  explicit Splitter(std::size_t whole_depth) : whole_depth_(whole_depth) {}

  // Returns a short text that brings a parser to the next piece's start, such as {"events":[""
  std::string opening() const;

  // Returns the length of the piece at the start of `text`. Returns nullopt if the text has no
  // place to cut or ends the document; the splitter must not be used after that.
  std::optional<std::size_t> cut(std::string_view text);

 private:
  std::size_t whole_depth_;
  std::vector<std::string> open_;  // each container's bracket, after its key if it has one
  bool after_value_ = false;
};

}  // namespace analyzer::json
