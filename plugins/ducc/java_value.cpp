#include "ducc/java_value.hpp"

#include <analyzer/sdk/text.hpp>
#include <analyzer/unicode.hpp>

namespace ducc::java {
namespace {

const Object* object_of(const Value& value) {
  const auto* object = std::get_if<const Object*>(&value.data);
  return object ? *object : nullptr;
}

}  // namespace

bool Value::is_whole() const { return object_of(*this) && object_of(*this)->whole; }

Value Value::operator[](std::string_view field) const {
  const Object* object = object_of(*this);
  if (!object) return {};
  Value found;  // a subclass's field hides its superclass's
  auto value = object->fields.begin();
  for (const Class* type : object->type->hierarchy) {
    for (const Field& each : type->fields) {
      if (value == object->fields.end()) return found;
      if (each.name == field) found = *value;
      ++value;
    }
  }
  return found;
}

std::optional<std::int64_t> Value::integer() const {
  const Value plain = object_of(*this) ? (*this)["value"] : *this;
  if (const auto* number = std::get_if<std::int64_t>(&plain.data)) return *number;
  const auto* digits = std::get_if<std::string_view>(&plain.data);
  return digits ? analyzer::sdk::whole_number(*digits) : std::nullopt;
}

std::optional<std::string> Value::text() const {
  const auto* bytes = std::get_if<std::string_view>(&data);
  return bytes ? std::optional(analyzer::unicode::from_modified_utf8(*bytes)) : std::nullopt;
}

std::vector<Value> Value::map_values() const {
  std::vector<Value> values;
  const Object* map = object_of(*this);
  // Keys and values alternate, and the concurrent maps end with a null key.
  for (std::size_t at = 0; map && at + 1 < map->extra.size() && !map->extra[at].is_null();
       at += 2) {
    values.push_back(map->extra[at + 1]);
  }
  return values;
}

}  // namespace ducc::java
