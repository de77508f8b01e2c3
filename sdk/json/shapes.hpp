// A fast path for records that differ only in their values, as those of a log mostly do. Once
// Boost.JSON has parsed one record, its "shape" is known: the text between the values, and the
// handler calls. For another record of that shape, only the values need to be scanned. Anything
// else, such as a string with an escape, goes to Boost.JSON.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "json/tape.hpp"

namespace analyzer::json {

// A part of a record that may differ in the next record of the same shape.
struct Gap {
  // A `fixed` gap is empty. It only marks where the text of a step, a key, begins.
  enum Type : std::uint8_t { string, number, skipped, fixed };
  static constexpr std::size_t no_step = -1;

  Type type = string;
  std::string_view text;        // for a string, without its quotes
  std::size_t step = no_step;   // the tape step that passes this text to a handler
  std::size_t least_bytes = 0;  // the least size at which a container is skipped
};

class Shape {
 public:
  // The tape has the record's steps from `first_step` on.
  Shape(std::string_view record, std::span<const Gap> gaps, const Tape& tape,
        std::size_t first_step);

  // If the text begins with a record of this shape, adds its steps and returns its length; else 0.
  std::size_t match(std::string_view text, Tape& tape) const;

 private:
  // The constant text between two gaps. Most are short, and are compared without a call or branch.
  class Fixed {
   public:
    explicit Fixed(std::string_view text);
    // Advances `at` past this text and returns true, if the input continues with it.
    bool take(const char*& at, const char* end) const;

   private:
    using Head = std::array<std::uint64_t, 4>;

    Head head_{};
    Head mask_{};
    std::string text_;
  };

  struct Part {
    Fixed before;
    Gap::Type type;
    std::size_t step;
    std::size_t least_bytes;
  };

  std::vector<Part> parts_;
  Fixed last_{""};
  std::vector<Tape::Step> steps_;
};

// The shapes that were most recently seen at one node and depth.
class Shapes {
 public:
  // Call this once for each record that does not match. After many misses it returns false for a
  // while, because the records vary too much for learning to pay.
  bool is_worth_trying() {
    if (records_to_skip_ == 0) return true;
    --records_to_skip_;
    return false;
  }

  std::size_t match(std::string_view text, Tape& tape);
  // Counts a record that matched no shape, and adds its shape if it has one.
  void learn(std::optional<Shape> shape);

 private:
  std::vector<Shape> shapes_;  // the most recently matched comes first
  int misses_ = 0;             // each match takes one off again
  int records_to_skip_ = 0;    // for how many more records is_worth_trying() returns false
};

}  // namespace analyzer::json
