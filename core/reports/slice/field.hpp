// Resolves a key of --where or --group-by, such as `host`, to a function that reads it from events.
#pragma once

#include <functional>
#include <string>

#include "model/run.hpp"

namespace analyzer {

struct Field {
  // What the value belongs to. A group's ancestors and a resource's parent are tested too.
  enum class Owner { event, group, resource };

  // `row` is used only if the owner is the event.
  std::function<Value(const Event& event, std::size_t row)> of;
  Owner owner = Owner::event;
  std::string unit;
};

// The result refers to `run`. For an unknown key this throws, naming `option` and the known keys.
Field field_named(const Run& run, const std::string& key, std::string_view option);

// Returns an empty string for null.
std::string value_as_text(const Value& value);

}  // namespace analyzer
