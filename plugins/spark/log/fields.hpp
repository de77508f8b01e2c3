// Binds the members of a JSON object to the members of a struct. An absent or null member leaves
// its target unchanged, and a value of the wrong type throws BadField.
#pragma once

#include <limits>
#include <stdexcept>

#include <analyzer/json.hpp>

#include "spark/log/events.hpp"

namespace spark {

namespace json = analyzer::json;

struct BadField : std::runtime_error {
  BadField(std::string_view key, std::string_view expected)
      : std::runtime_error("'" + std::string(key) + "' is not " + std::string(expected)) {}
};

// Within these bounds, converting milliseconds to nanoseconds or adding a few counters cannot
// overflow 64 bits.
constexpr std::int64_t max_ms = 9'000'000'000'000;
constexpr std::int64_t max_count = std::int64_t{1} << 61;
constexpr std::int64_t any_integer = std::numeric_limits<std::int64_t>::max();

// This is kept out of line, so that the check on each number stays small.
[[noreturn, gnu::noinline]] inline void throw_out_of_range(std::string_view key) {
  throw BadField(key, "a number in its range");
}

inline std::int64_t integer_within(std::int64_t most, std::string_view key,
                                   const json::Value& value) {
  const Figure number = value.integer();
  if (!number || *number > most || *number < -most) throw_out_of_range(key);
  return *number;
}

// The node, the targets and the keys are held by reference, so the keys should be string literals.
class Fields {
 public:
  explicit Fields(json::Node& object) : object_(object) {}

  json::Node& node() const { return object_; }
  Fields operator[](std::string_view key) const { return Fields(object_[key]); }

  template <class Take>
  const Fields& value(std::string_view key, Take take) const {
    object_[key].on_value([take](const json::Value& value) {
      if (value.kind != json::Kind::null) take(value);
    });
    return *this;
  }

  template <class Target>
  const Fields& integer(std::string_view key, Target& target, std::int64_t most = max_count) const {
    return value(key, [&target, key, most](const json::Value& given) {
      target = integer_within(most, key, given);
    });
  }

  template <class Target>
  const Fields& text(std::string_view key, Target& target) const {
    return value(key, [&target, key](const json::Value& given) {
      if (!given.is_scalar()) throw BadField(key, "a text");
      target = given.text;
    });
  }

  const Fields& milliseconds(std::string_view key, std::int64_t& target) const {
    return integer(key, target, max_ms);
  }

  // Ignores a negative time, because old releases write -1 when the time is unknown.
  const Fields& time(std::string_view key, Figure& target) const {
    return value(key, [&target, key](const json::Value& given) {
      if (const std::int64_t ms = integer_within(max_ms, key, given); ms >= 0) target = ms;
    });
  }

  const Fields& flag(std::string_view key, bool& target) const {
    return value(key, [&target, key](const json::Value& given) {
      if (given.text != "true" && given.text != "false") throw BadField(key, "true or false");
      target = given.text == "true";
    });
  }

  const Fields& integers(std::string_view key, std::vector<Id>& target) const {
    object_[key].elements().on_value([&target, key](const json::Value& given) {
      target.push_back(integer_within(max_count, key, given));
    });
    return *this;
  }

  // Calls `take` with each key and scalar value of an object.
  const Fields& pairs(std::string_view key,
                      std::function<void(const std::string&, std::string_view)> take) const {
    const auto name = std::make_shared<std::string>();
    json::Node& members = object_[key];
    members.on_key([name](std::string_view given) { *name = given; });
    members.other_members().on_value([name, take = std::move(take)](const json::Value& given) {
      if (given.is_scalar()) take(*name, given.text);
    });
    return *this;
  }

  // Binds an array of objects. `bind` gets the fields of an element and the item to bind them to.
  template <class Item, class Bind>
  const Fields& list(std::string_view key, std::vector<Item>& target, Bind bind) const {
    const auto item = std::make_shared<Item>();
    json::Node& element = object_[key].elements();
    element.on_value([item](const json::Value&) { *item = {}; });
    element.on_end([item, &target] { target.push_back(std::move(*item)); });
    bind(Fields(element), *item);
    return *this;
  }

 private:
  json::Node& object_;
};

}  // namespace spark
