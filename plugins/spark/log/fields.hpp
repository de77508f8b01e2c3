// Binds the members of a JSON object to those of a struct. A member that is absent or null leaves
// its target alone, and one of the wrong type throws BadField.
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

// The bounds let milliseconds become nanoseconds, and a few counters be added, within 64 bits.
constexpr std::int64_t most_ms = 9'000'000'000'000;
constexpr std::int64_t most_count = std::int64_t{1} << 61;
constexpr std::int64_t any_integer = std::numeric_limits<std::int64_t>::max();

[[noreturn]] void throw_out_of_range(std::string_view key);

inline std::int64_t integer_within(std::int64_t most, std::string_view key,
                                   const json::Value& value) {
  const Figure number = value.integer();
  if (!number || *number > most || *number < -most) throw_out_of_range(key);
  return *number;
}

// It refers to the node and the targets. The keys are literals.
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
  const Fields& integer(std::string_view key, Target& target,
                        std::int64_t most = most_count) const {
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
    return integer(key, target, most_ms);
  }
  // Old releases write -1 for a time that they do not know.
  const Fields& time(std::string_view key, Figure& target) const;
  const Fields& flag(std::string_view key, bool& target) const;
  const Fields& integers(std::string_view key, std::vector<Id>& target) const;
  // An object of any keys and scalar values.
  const Fields& pairs(std::string_view key,
                      std::function<void(const std::string&, std::string_view)> take) const;

  // An array of objects. `bind` gets the fields of one, and the item to bind them to.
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
