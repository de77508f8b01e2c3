#include "hccl/roles.hpp"

#include <analyzer/json.hpp>
#include <analyzer/unicode.hpp>

namespace hccl {
namespace {

namespace json = analyzer::json;

// Computes HCCL's hash of a communicator's id, which is the suffix in operators' names.
std::string suffix_of(std::string_view id) {
  std::uint32_t high = 0;
  std::uint32_t low = 0;
  while (!id.empty()) {
    const char32_t character = analyzer::unicode::take_character(id);
    high = 29 * high + character;
    low = 131 * low + character;
  }
  return std::to_string(std::uint64_t{high} << 32U | low);
}

// No figure depends on these files, so damage gives only a warning.
void read(const sdk::Entry& file, const json::Node& root, sdk::Sink& warnings) {
  try {
    const json::Ending ending = json::Reader(root).allow_non_finite().read(file.open_text());
    if (ending.state != json::Ending::complete) warnings.warn({file, ending.place, ending.cause});
  } catch (const sdk::Error& error) {
    warnings.warn({.cause = error.what()});  // the message already names the file
  }
}

}  // namespace

void read_group_file(const sdk::Entry& file, Roles& roles, sdk::Sink& warnings) {
  std::string suffix;
  std::string role;
  json::Node root;
  json::Node& group = root["comm_group_parallel_info"].elements();
  group.on_value([&](const json::Value&) { suffix = role = ""; });
  group["group_name"].on_value([&](const json::Value& value) { suffix = value.text; });
  group["pg_name"].on_value([&](const json::Value& value) {
    if (value.kind == json::Kind::string) role = value.text;
  });
  group.on_end([&] {
    if (!role.empty()) roles.try_emplace(suffix, role);
  });
  read(file, root, warnings);
}

void read_metadata(const sdk::Entry& file, Roles& roles, sdk::Run& run) {
  std::string key;
  const auto keep_key = [&](std::string_view given) { key = given; };
  json::Node root;
  json::Node& groups = root["parallel_group_info"].on_key(keep_key);
  groups.other_members()["group_name"].on_value([&](const json::Value& role) {
    if (role.kind == json::Kind::string) roles.try_emplace(suffix_of(key), role.text);
  });
  json::Node& arguments = root["distributed_args"].on_key(keep_key);
  arguments.other_members().on_value([&](const json::Value& value) {
    const bool is_figure = value.kind == json::Kind::number || value.kind == json::Kind::boolean;
    if (is_figure && key != "rank") run.set_setting(key, value.text);
  });
  read(file, root, run);
}

}  // namespace hccl
