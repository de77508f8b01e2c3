// What a key of --where or --group-by stands for in one run.
#pragma once

#include <functional>
#include <string>

#include "model/run.hpp"

namespace analyzer {

struct Field {
  // Whose it is. An event lies in its group's parents too, and runs on its resource's.
  enum class Owner { event, group, resource };

  // The row matters only to an event's own.
  std::function<Value(const Event& event, std::size_t row)> of;
  Owner owner = Owner::event;
  std::string unit;
};

// It refers to the run. For an unknown key it throws, naming the option and the keys that there
// are.
Field field_named(const Run& run, const std::string& key, std::string_view option);

// Empty for null.
std::string value_as_text(const Value& value);

}  // namespace analyzer
