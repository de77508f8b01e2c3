#include "spark/log/fields.hpp"

namespace spark {

void throw_out_of_range(std::string_view key) { throw BadField(key, "a number in its range"); }

const Fields& Fields::time(std::string_view key, Figure& target) const {
  return value(key, [&target, key](const json::Value& given) {
    if (const std::int64_t ms = integer_within(max_ms, key, given); ms >= 0) target = ms;
  });
}

const Fields& Fields::flag(std::string_view key, bool& target) const {
  return value(key, [&target, key](const json::Value& given) {
    if (given.text != "true" && given.text != "false") throw BadField(key, "true or false");
    target = given.text == "true";
  });
}

const Fields& Fields::integers(std::string_view key, std::vector<Id>& target) const {
  object_[key].elements().on_value([&target, key](const json::Value& given) {
    target.push_back(integer_within(max_count, key, given));
  });
  return *this;
}

const Fields& Fields::pairs(std::string_view key,
                            std::function<void(const std::string&, std::string_view)> take) const {
  const auto name = std::make_shared<std::string>();
  json::Node& members = object_[key];
  members.on_key([name](std::string_view given) { *name = given; });
  members.other_members().on_value([name, take = std::move(take)](const json::Value& given) {
    if (given.is_scalar()) take(*name, given.text);
  });
  return *this;
}

}  // namespace spark
