// The host's side of input.h.
#include "abi_convert.hpp"
#include "call.hpp"
#include "content.hpp"

struct analyzer_stream {
  analyzer_call& call;
  analyzer::EntryPtr file;
  analyzer::SourcePtr source;
};

namespace analyzer {
namespace {

const analyzer_entry* parent(analyzer_call* call, const analyzer_entry* entry) {
  return guarded_value(nullptr, [&] { return call->hold(entry->entry->parent()); });
}

const analyzer_entry* find(analyzer_call* call, const analyzer_entry* folder, analyzer_text path) {
  return guarded_value(
      nullptr, [&] { return call->hold(find_below(folder->entry, split(view_of(path), '/'))); });
}

const analyzer_entry* at_path(analyzer_call* call, analyzer_text path) {
  return guarded_value(nullptr, [&] {
    std::unique_lock lock(call->mutex);
    EntryPtr entry = call->tree.unpacked(call->tree.at({string_of(path)}));
    lock.unlock();
    return call->hold(std::move(entry));
  });
}

analyzer_status list(analyzer_call* call, const analyzer_entry* folder,
                     const analyzer_entry* const** entries, std::size_t* count) {
  return guarded(nullptr, [&] {
    std::vector<const analyzer_entry*> listing;
    for (EntryPtr& child : folder->entry->children()) {
      listing.push_back(call->hold(std::move(child)));
    }
    *count = listing.size();
    const std::lock_guard lock(call->mutex);
    *entries = call->listings.emplace_back(std::move(listing)).data();
  });
}

analyzer_status open(analyzer_call* call, const analyzer_entry* file, std::uint32_t mode,
                     analyzer_stream** stream) {
  return guarded(nullptr, [&] {
    if (call->wanted && call->wanted->files_read) {
      const std::lock_guard lock(call->mutex);
      call->files_read.push_back(file->entry->path());
    }
    const Content content = mode == ANALYZER_OPEN_BINARY ? Content::binary : Content::text;
    *stream = new analyzer_stream{*call, file->entry,
                                  open_content(*file->entry, content, &call->activity.bytes_read)};
  });
}

void note_damage(analyzer_stream& stream) {
  const std::string damage = stream.source->damage();
  if (damage.empty()) return;
  const std::lock_guard lock(stream.call.mutex);
  stream.call.damage.try_emplace(shown_path(stream.file->path()) + ": " + damage,
                                 std::max<std::size_t>(stream.call.runs.size(), 1) - 1);
}

analyzer_status read(analyzer_stream* stream, char* buffer, std::size_t capacity,
                     std::size_t* count) {
  *count = 0;
  return guarded(nullptr, [&] {
    if (capacity == 0) throw PluginFault("read got no room");
    *count = stream->source->read({buffer, capacity});
    if (*count == 0) note_damage(*stream);
  });
}

analyzer_optional seekable_bytes(analyzer_stream* stream) {
  return to_abi(stream->source->seekable_bytes());
}

analyzer_status read_at(analyzer_stream* stream, std::uint64_t offset, char* buffer,
                        std::size_t capacity, std::size_t* count) {
  *count = 0;
  return guarded(nullptr, [&] { *count = stream->source->read_at(offset, {buffer, capacity}); });
}

}  // namespace

const analyzer_input_api input_api{
    .size = sizeof(analyzer_input_api),
    .name = [](const analyzer_entry* each) { return to_abi(each->entry->name()); },
    .path = [](const analyzer_entry* each) { return to_abi(each->entry->path()); },
    .is_folder = [](const analyzer_entry* each) { return std::int32_t{each->entry->is_folder()}; },
    .stored_bytes = [](const analyzer_entry* each) { return to_abi(each->entry->stored_bytes()); },
    .modified_ns = [](const analyzer_entry* each) { return to_abi(each->entry->modified_ns()); },
    .parent = parent,
    .find = find,
    .at_path = at_path,
    .list = list,
    .open = open,
    .read = read,
    .seekable_bytes = seekable_bytes,
    .read_at = read_at,
    .close = [](analyzer_stream* stream) { delete stream; },
};

}  // namespace analyzer
