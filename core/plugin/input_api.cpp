// Implements the functions of input.h, through which a plugin lists folders and reads files.
#include "input/content.hpp"
#include "plugin/abi_convert.hpp"
#include "plugin/call.hpp"

struct analyzer_stream {
  analyzer_call& call;
  analyzer::EntryPtr file;
  analyzer::SourcePtr source;
  bool ended = false;
};

namespace analyzer {
namespace {

// While this object exists, the watchdog knows that the plugin is waiting for the host.
class InputCall {
 public:
  explicit InputCall(analyzer_call& call) : calls_(call.activity.input_calls) {
    ++calls_;
    ++call.activity.input_calls_begun;
  }
  InputCall(const InputCall&) = delete;
  ~InputCall() { --calls_; }

 private:
  std::atomic<int>& calls_;
};

void note_file_read(analyzer_call& call, std::string path) {
  const std::lock_guard lock(call.mutex);
  call.files_read.push_back(std::move(path));
}

analyzer_text entry_name(const analyzer_entry* each) { return to_abi(each->entry->name()); }
analyzer_text entry_path(const analyzer_entry* each) { return to_abi(each->entry->path()); }
std::int32_t is_folder(const analyzer_entry* each) { return each->entry->is_folder(); }
analyzer_optional stored_bytes(const analyzer_entry* each) {
  return to_abi(each->entry->stored_bytes());
}
analyzer_optional modified_ns(const analyzer_entry* each) {
  return to_abi(each->entry->modified_ns());
}

const analyzer_entry* parent(analyzer_call* call, const analyzer_entry* entry) {
  call->looked_at_parent = true;
  return guarded_value(nullptr, [&] { return call->hold(entry->entry->parent()); });
}

const analyzer_entry* find(analyzer_call* call, const analyzer_entry* folder, analyzer_text path) {
  const InputCall input_call(*call);
  return guarded_value(nullptr, [&] {
    // A file that is missing now may be the one by which the job announces its end.
    if (call->is_watched())
      note_file_read(*call, path_below(folder->entry->path(), string_of(path)));
    return call->hold(find_below(folder->entry, split(view_of(path), '/')));
  });
}

const analyzer_entry* at_path(analyzer_call* call, analyzer_text path) {
  const InputCall input_call(*call);
  return guarded_value(nullptr, [&] {
    std::unique_lock lock(call->mutex);
    // List even a missing file, since a cached summary is out of date once that file appears.
    if (call->needs && call->needs->lists_files) call->files_read.push_back(string_of(path));
    EntryPtr entry = call->tree.unpacked(call->tree.at({string_of(path)}));
    lock.unlock();
    return call->hold(std::move(entry));
  });
}

analyzer_status list(analyzer_call* call, const analyzer_entry* folder,
                     const analyzer_entry* const** entries, std::size_t* count) {
  const InputCall input_call(*call);
  return guarded(nullptr, [&] {
    if (call->is_watched()) note_file_read(*call, folder->entry->path());
    std::vector<const analyzer_entry*> listing;
    for (EntryPtr& child : folder->entry->children())
      listing.push_back(call->hold(std::move(child)));
    *count = listing.size();
    const std::lock_guard lock(call->mutex);
    *entries = call->listings.emplace_back(std::move(listing)).data();
  });
}

analyzer_status open(analyzer_call* call, const analyzer_entry* file, std::uint32_t mode,
                     analyzer_stream** stream) {
  const InputCall input_call(*call);
  return guarded(nullptr, [&] {
    if (call->needs && call->needs->lists_files) note_file_read(*call, file->entry->path());
    const Content content = mode == ANALYZER_OPEN_BINARY ? Content::binary : Content::text;
    *stream = new analyzer_stream{
        *call, file->entry,
        open_content(*file->entry, content, allowed_threads(call), &call->activity.bytes_read)};
  });
}

void note_damage(analyzer_stream& stream) {
  const std::string damage = stream.source->damage();
  if (damage.empty()) return;
  const std::lock_guard lock(stream.call.mutex);
  stream.call.damage.try_emplace(
      display_path(stream.file->path()) + ": " + damage,
      analyzer_call::Damage{std::max<std::size_t>(stream.call.runs.size(), 1) - 1,
                            stream.source->only_lacks_end()});
}

// Damage is assigned to the run that is open at closing, as a plugin may read far ahead of parsing.
void close(analyzer_stream* stream) {
  if (stream && stream->ended) guarded(nullptr, [&] { note_damage(*stream); });
  delete stream;
}

analyzer_status read(analyzer_stream* stream, char* buffer, std::size_t capacity,
                     std::size_t* count) {
  const InputCall input_call(stream->call);
  *count = 0;
  return guarded(nullptr, [&] {
    if (capacity == 0) throw InterfaceViolation("read got no room");
    *count = stream->source->read(span_of(buffer, capacity));
    stream->ended = *count == 0;
  });
}

analyzer_optional seekable_bytes(analyzer_stream* stream) {
  return to_abi(stream->source->seekable_bytes());
}

analyzer_status read_at(analyzer_stream* stream, std::uint64_t offset, char* buffer,
                        std::size_t capacity, std::size_t* count) {
  const InputCall input_call(stream->call);
  *count = 0;
  return guarded(nullptr,
                 [&] { *count = stream->source->read_at(offset, span_of(buffer, capacity)); });
}

}  // namespace

const analyzer_input_api input_api{
    .size = sizeof(analyzer_input_api),
    .name = with_handles<entry_name>,
    .path = with_handles<entry_path>,
    .is_folder = with_handles<is_folder>,
    .stored_bytes = with_handles<stored_bytes>,
    .modified_ns = with_handles<modified_ns>,
    .parent = with_handles<parent>,
    .find = with_handles<find>,
    .at_path = with_handles<at_path>,
    .list = with_handles<list>,
    .open = with_handles<open>,
    .read = with_handles<read>,
    .seekable_bytes = with_handles<seekable_bytes>,
    .read_at = with_handles<read_at>,
    .close = close,
};

}  // namespace analyzer
