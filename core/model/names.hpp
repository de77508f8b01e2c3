// Interns the strings that a run repeats, such as the names of groups and resources.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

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
  // Returns no_name if the text was never interned.
  Name find(std::string_view text) const;
  // Returns an empty string for no_name.
  std::string_view text(Name name) const { return texts_[name]; }
  // Returns null for no_name.
  Value value(Name name) const { return name == no_name ? Value() : Value(text(name)); }
  // Returns one more than the greatest Name.
  std::size_t size() const { return texts_.size(); }

 private:
  struct Storage;

  std::vector<std::string_view> texts_{""};
  std::unique_ptr<Storage> storage_;
};

}  // namespace analyzer
