#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>

#include "model/value.hpp"

namespace analyzer {

// An interned text. Its number depends on thread timing, so no output may depend on that number.
using Name = std::uint32_t;
constexpr Name no_name = 0;

class Names {
 public:
  Names();
  Names(Names&&) noexcept;
  ~Names();

  Name intern(std::string_view text);
  // no_name if it was never interned.
  Name find(std::string_view text) const;
  // Empty for no_name.
  std::string_view text(Name name) const { return texts_[name]; }
  // Null for no_name.
  Value value(Name name) const { return name == no_name ? Value() : Value(text(name)); }
  // One more than the greatest name.
  std::size_t size() const { return texts_.size(); }

 private:
  struct Index;

  std::deque<std::string> texts_{std::string()};
  std::unique_ptr<Index> index_;  // it points into the texts
};

}  // namespace analyzer
