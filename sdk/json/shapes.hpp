// The records of a log mostly differ in their values alone. Once Boost.JSON has parsed one, the
// text between its values is known to be valid, and so are the calls that it gives. Another record
// with that same text needs only its values found. All else, such as an escape, goes to Boost.JSON.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "json/tape.hpp"

namespace analyzer::json {

// A part of a record that may differ in the next.
struct Gap {
  // A fixed one is empty, and marks where a step's text begins.
  enum Type : std::uint8_t { string, number, skipped, fixed };
  static constexpr std::size_t no_step = -1;

  Type type = string;
  std::string_view text;        // of a string, without its quotes
  std::size_t step = no_step;   // that hands it over, on the tape
  std::size_t least_bytes = 0;  // of a container that is skipped
};

class Shape {
 public:
  // The tape has the record's steps from `first_step` on.
  Shape(std::string_view record, std::span<const Gap> gaps, const Tape& tape,
        std::size_t first_step);

  // If the text begins with such a record, adds its steps and gives its length. Otherwise 0.
  std::size_t match(std::string_view text, Tape& tape) const;

 private:
  // A text to compare with. Most are short, and then need neither a call nor a branch.
  class Fixed {
   public:
    explicit Fixed(std::string_view text);
    // Steps over it, if it is there.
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

// Those that were last seen at one place in the nodes.
class Shapes {
 public:
  // To be asked once for each record that does not match. It declines for a while if they are too
  // varied to pay for the learning.
  bool is_worth_trying() {
    if (resting_ == 0) return true;
    --resting_;
    return false;
  }

  std::size_t match(std::string_view text, Tape& tape);
  // Tells of a record that matched none, and adds its shape if it has one.
  void learn(std::optional<Shape> shape);

 private:
  std::vector<Shape> shapes_;  // the last that matched comes first
  int misses_ = 0;             // less the matches since
  int resting_ = 0;
};

}  // namespace analyzer::json
