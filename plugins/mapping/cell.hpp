// The values that go into a mapping's expressions, and come out of them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace mapping {

// The value of an expression. Its text is valid until that expression is evaluated on another row.
using Cell = std::variant<std::monostate, std::int64_t, double, std::string_view>;

inline bool is_null(const Cell& cell) { return std::holds_alternative<std::monostate>(cell); }
// Returns an empty string for null.
std::string text_of(const Cell& cell);

// The input's cells, in the order of Evaluator::columns(). A cell whose data() is null is one that
// the input lacks altogether.
using Row = std::span<const std::string_view>;

}  // namespace mapping
