#include "hccl/rank_folder.hpp"

namespace hccl {

bool is_file_named(const sdk::Entry& entry, std::string_view name) {
  return !entry.is_folder() && sdk::uncompressed_name(entry.name()) == name;
}

std::optional<sdk::Entry> file_named(const Entries& entries, std::string_view name) {
  for (const sdk::Entry& entry : entries) {
    if (is_file_named(entry, name)) return entry;
  }
  return std::nullopt;
}

std::optional<Rank> rank_of(const Entries& listing) {
  constexpr std::string_view prefix = "profiler_info_";
  for (const sdk::Entry& entry : listing) {
    const std::string_view name = sdk::uncompressed_name(entry.name());
    if (!name.starts_with(prefix) || !name.ends_with(".json")) continue;
    const auto rank = sdk::whole_number(name.substr(0, name.rfind('.')).substr(prefix.size()));
    if (rank >= 0) return rank;
  }
  return std::nullopt;
}

sdk::Entry rank_folder_of(const sdk::Entry& part) {
  return part.name() == rank_output_folder ? part.parent().value_or(part) : part;
}

sdk::Figure timestamp_of(const sdk::Entry& rank_folder) {
  const auto fields = sdk::split(rank_folder.name(), '_');
  return fields.size() >= 3 ? sdk::whole_number(fields[fields.size() - 3]) : std::nullopt;
}

RankFolder::RankFolder(const sdk::Entry& part)
    : folder(rank_folder_of(part)), listing(folder.list()), rank(rank_of(listing)) {
  const auto output = part.name() == rank_output_folder ? part : part.find(rank_output_folder);
  has_output_folder = output && output->is_folder();
  outputs = has_output_folder ? output->list() : listing;
  timestamp = timestamp_of(folder);
}

}  // namespace hccl
