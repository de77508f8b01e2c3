#include "hccl/roles.hpp"

#include <analyzer/json.hpp>
#include <analyzer/unicode.hpp>

#include "hccl/group_tables.hpp"
#include "hccl/rank_folder.hpp"
#include "hccl/table_reader.hpp"

namespace hccl {
namespace {

namespace json = analyzer::json;

constexpr std::string_view groups_member = "parallel_group_info";
constexpr std::string_view arguments_member = "distributed_args";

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
void read_json(const sdk::Entry& file, const json::Node& root, sdk::Sink& warnings) {
  const json::Ending ending = json::Reader(root).allow_non_finite().read(file.open_text());
  if (ending.state != json::Ending::complete) warnings.warn({file, ending.place, ending.cause});
}

void warn_of_unreadable(const sdk::Entry& file, const sdk::Error& error, sdk::Sink& warnings) {
  sdk::Warning warning = sdk::loss_of(file, error);
  warning.incomplete = false;
  warnings.warn(warning);
}

// Each row of these tables is one member of profiler_metadata.json, with its value as JSON.
void read_metadata_tables(const sdk::Entry& file, json::Node& root, sdk::Sink& warnings) {
  // A timeline can take gigabytes, which are not worth unpacking for a few names.
  constexpr std::int64_t most_unpacked_bytes = 16 << 20;
  if (is_timeline_file(file) && file.stored_bytes() > most_unpacked_bytes &&
      !file.open_binary().seekable_bytes()) {
    return;
  }
  const Database database(file);
  for (const char* name : {"META_DATA", "ClusterBaseInfo"}) {
    if (!database.has_table(name)) continue;
    TableReader table(database, name);
    const auto key = table.column("name|key"), value = table.column("value");
    table.read(nullptr, [&] {
      const std::string member(table.text(key));
      if (member != groups_member && member != arguments_member) return;
      json::Reader(root[member]).allow_non_finite().read_text(table.text(value));
    });
    if (!table.damage().empty()) warnings.warn({file, {}, "metadata is lost", table.damage()});
  }
}

}  // namespace

void read_group_file(const sdk::Entry& file, Roles& roles, sdk::Sink& warnings) try {
  if (is_database_file(file)) {
    // Damage to this list was reported when the rank sets were taken from it.
    for (const ListedGroup& group : listed_groups(Database(file), nullptr)) {
      if (!group.role.empty()) roles.try_emplace(group.suffix, group.role);
    }
    return;
  }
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
  read_json(file, root, warnings);
} catch (const sdk::Error& error) {
  warn_of_unreadable(file, error, warnings);
}

void read_metadata(const sdk::Entry& file, Roles& roles, sdk::Run& run) try {
  std::string key;
  const auto keep_key = [&](std::string_view given) { key = given; };
  json::Node root;
  json::Node& groups = root[groups_member].on_key(keep_key);
  groups.other_members()["group_name"].on_value([&](const json::Value& role) {
    if (role.kind == json::Kind::string) roles.try_emplace(suffix_of(key), role.text);
  });
  json::Node& arguments = root[arguments_member].on_key(keep_key);
  arguments.other_members().on_value([&](const json::Value& value) {
    const bool is_figure = value.kind == json::Kind::number || value.kind == json::Kind::boolean;
    if (is_figure && key != "rank") run.set_setting(key, value.text);
  });
  is_database_file(file) ? read_metadata_tables(file, root, run) : read_json(file, root, run);
} catch (const sdk::Error& error) {
  warn_of_unreadable(file, error, run);
}

}  // namespace hccl
