#include "hccl/rank_folder.hpp"

#include "hccl/keys.hpp"
#include "hccl/msprof_folder.hpp"

namespace hccl {
namespace {

// Returns the number between the last '_' and the extension, as in profiler_info_3.json.
std::optional<Rank> rank_in_name(const sdk::Entry& file) {
  std::string_view name = sdk::uncompressed_name(file.name());
  name = name.substr(0, name.rfind('.'));
  return rank_in(name.substr(name.rfind('_') + 1));
}

std::optional<Rank> rank_in_names(const Entries& listing, const Entries& outputs) {
  for (const sdk::Entry& entry : listing) {
    const std::string_view name = sdk::uncompressed_name(entry.name());
    if (!name.starts_with("profiler_info_") || !name.ends_with(".json")) continue;
    if (const auto rank = rank_in_name(entry)) return rank;
  }
  const auto timeline = std::ranges::find_if(outputs, is_timeline_file);
  return timeline == outputs.end() ? std::nullopt : rank_in_name(*timeline);
}

}  // namespace

bool is_file_named(const sdk::Entry& entry, std::string_view name) {
  return !entry.is_folder() && sdk::uncompressed_name(entry.name()) == name;
}

std::optional<sdk::Entry> file_named(const Entries& entries, std::string_view name) {
  for (const sdk::Entry& entry : entries) {
    if (is_file_named(entry, name)) return entry;
  }
  return std::nullopt;
}

bool is_rank_database(const sdk::Entry& entry) {
  return !entry.is_folder() && sdk::is_one_of(sdk::uncompressed_name(entry.name()), rank_databases);
}

bool is_timeline_file(const sdk::Entry& entry) {
  const std::string_view name = sdk::uncompressed_name(entry.name());
  return !entry.is_folder() && name.ends_with(".db") &&
         (name.starts_with("ascend_pytorch_profiler") ||
          name.starts_with("ascend_mindspore_profiler"));
}

sdk::Entry rank_folder_of(const sdk::Entry& part) {
  if (part.name() != rank_output_folder && part.name() != msprof_output_folder) return part;
  const sdk::Entry above = part.parent().value_or(part);
  return part.name() == rank_output_folder || is_msprof_folder(above) ? above : part;
}

RankFolder::RankFolder(const sdk::Entry& part)
    : folder(rank_folder_of(part)), listing(folder.list()), is_msprof(is_msprof_folder(folder)) {
  const auto output = folder.find(is_msprof ? msprof_output_folder : rank_output_folder);
  has_output_folder = output && output->is_folder();
  outputs = has_output_folder ? output->list() : listing;
  rank = rank_in_names(listing, outputs);

  const auto fields = sdk::split(folder.name(), '_');
  if (fields.size() >= 3) timestamp = sdk::whole_number(fields[is_msprof ? 2 : fields.size() - 3]);
  if (!is_msprof) return;

  // The JSON files that msprof writes have the profiler's names, but another layout.
  std::erase_if(outputs, [](const sdk::Entry& file) { return !is_rank_database(file); });
  if (const auto device = msprof_device_of(folder)) {
    rank = device->rank.value_or(device->number);
    is_rank_guessed = !device->rank;
  }
}

}  // namespace hccl
