#include "input/archive_reader.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstdio>
#include <new>
#include <utility>

#include <boost/endian/conversion.hpp>
#include <fmt/format.h>

#ifdef ANALYZER_PORTABLE
// An old system may have no locale C.UTF-8 for Utf8Locale to switch to. The portable build links
// libarchive statically, so the linker can send its question about the character set here.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's option --wrap prescribes the name.
extern "C" const char* __wrap_nl_langinfo(int /*item*/) { return "UTF-8"; }
#endif

namespace analyzer {
namespace {

constexpr std::size_t block_bytes = 64 << 10;

// Switches the thread to UTF-8 while it exists. libarchive converts names to the thread's character
// set, and drops the names that it cannot convert.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    previous_ = ::uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  ~Utf8Locale() { ::uselocale(previous_); }

 private:
  locale_t previous_;
};

std::string text_or_empty(const char* text) { return text ? text : ""; }

}  // namespace

bool looks_like_archive(std::string_view head) {
  constexpr std::size_t tar_signature_at = 257;
  return head.starts_with("PK\3\4") || head.starts_with("PK\5\6") ||
         (head.size() > tar_signature_at && head.substr(tar_signature_at).starts_with("ustar") &&
          head.find('\0') != std::string_view::npos);
}

ArchiveReader::ArchiveReader(const Entry& file, SourcePtr source)
    : source_(std::move(source)),
      unpacked_(file),
      seekable_bytes_(source_->seekable_bytes()),
      block_(block_bytes),
      archive_(nullptr, archive_read_free) {
  open_part();
}

void ArchiveReader::open_part() {
  archive_.reset(archive_read_new());
  if (!archive_) throw std::bad_alloc();
  // Enable only tar and zip: with all formats, libarchive takes plain text for an mtree file.
  archive_read_support_format_tar(archive_.get());
  if (part_ == 1) archive_read_support_format_zip(archive_.get());
  connect();
  if (archive_read_open1(archive_.get()) != ARCHIVE_OK) note_failure();
}

void ArchiveReader::connect() {
  archive_read_set_callback_data(archive_.get(), this);
  archive_read_set_read_callback(archive_.get(),
                                 [](archive*, void* data, const void** block) -> la_ssize_t {
                                   auto& self = *static_cast<ArchiveReader*>(data);
                                   try {
                                     const std::string_view bytes = self.read_block();
                                     *block = bytes.data();
                                     return static_cast<la_ssize_t>(bytes.size());
                                   } catch (...) {
                                     self.source_failure_ = std::current_exception();
                                     return -1;
                                   }
                                 });
  if (!seekable_bytes_) return;
  archive_read_set_seek_callback(
      archive_.get(), [](archive*, void* data, la_int64_t offset, int whence) -> la_int64_t {
        auto& self = *static_cast<ArchiveReader*>(data);
        const std::uint64_t base = whence == SEEK_END ? *self.seekable_bytes_ : self.position_;
        self.position_ = (whence == SEEK_SET ? 0 : base) + static_cast<std::uint64_t>(offset);
        return static_cast<la_int64_t>(self.position_);
      });
  archive_read_set_skip_callback(
      archive_.get(), [](archive*, void* data, la_int64_t wanted) -> la_int64_t {
        auto& self = *static_cast<ArchiveReader*>(data);
        // Skipping past the end would hide that the archive is cut off.
        const auto left = static_cast<la_int64_t>(*self.seekable_bytes_ - self.position_);
        const la_int64_t skipped = std::max<la_int64_t>(0, std::min(wanted, left));
        self.position_ += static_cast<std::uint64_t>(skipped);
        return skipped;
      });
}

// Always fills the block, so that the bytes that libarchive has not consumed at the end of a part
// all lie within the last block.
std::string_view ArchiveReader::read_block() {
  std::size_t count = unread_.size();
  if (count > 0) {
    last_block_ = std::exchange(unread_, {});
  } else {
    count = seekable_bytes_ ? source_->read_at(position_, block_) : fill(*source_, block_);
    last_block_ = {block_.data(), count};
  }
  position_ += count;
  return last_block_;
}

void ArchiveReader::note_damage(const std::string& cause) {
  damage_ = cause;
  if (first_damage_.empty()) first_damage_ = cause;
}

void ArchiveReader::note_failure() {
  if (source_failure_) std::rethrow_exception(source_failure_);
  if (!source_->damage().empty()) return note_damage(source_->damage());
  const std::string cause = text_or_empty(archive_error_string(archive_.get()));
  const std::string detail = cause.empty() ? "" : " (" + cause.substr(0, cause.find('\n')) + ")";
  note_damage("the archive is truncated or corrupt" + detail);
}

std::optional<ArchiveReader::Header> ArchiveReader::next() {
  const Utf8Locale locale;
  ::archive_entry* entry = nullptr;
  int code = ARCHIVE_RETRY;
  while (code == ARCHIVE_RETRY) {
    code = archive_read_next_header(archive_.get(), &entry);
    if (code < 0 && code != ARCHIVE_WARN) note_failure();
    if (code == ARCHIVE_EOF && go_to_next_part()) code = ARCHIVE_RETRY;
  }
  if (code == ARCHIVE_EOF) check_end();
  if (code != ARCHIVE_OK && code != ARCHIVE_WARN) return std::nullopt;

  // Skip the check for a link, since libarchive has read past the header to get its target.
  if (!std::exchange(has_member_, true) && archive_entry_filetype(entry) != AE_IFLNK)
    check_start_of_zip();
  member_ended_ = false;
  pending_ = {};
  damage_.clear();
  Header header{
      text_or_empty(archive_entry_pathname(entry)), archive_entry_filetype(entry) == AE_IFREG,
      archive_entry_filetype(entry) == AE_IFDIR, text_or_empty(archive_entry_hardlink(entry))};
  header.part = part_;
  if (archive_entry_size_is_set(entry)) header.bytes = archive_entry_size(entry);
  if (archive_entry_mtime_is_set(entry)) {
    header.modified_ns =
        nanoseconds_since_1970(archive_entry_mtime(entry), archive_entry_mtime_nsec(entry));
  }
  if (archive_entry_is_encrypted(entry)) {
    note_damage("the archive is encrypted; unpack it first");
    return std::nullopt;
  }
  return header;
}

bool ArchiveReader::is_tar() const {
  return (archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
}

// Detects concatenated zip files. libarchive uses the directory at the end, which lists only the
// last zip file, so its first member then lies beyond the first header in the file.
void ArchiveReader::check_start_of_zip() {
  std::array<char, 30> header{};
  if (is_tar() || !seekable_bytes_ || source_->read_at(0, header) < header.size()) return;
  const auto length_at = [&](std::size_t offset) {
    return boost::endian::load_little_u16(reinterpret_cast<unsigned char*>(&header.at(offset)));
  };
  const std::int64_t data_start = std::ssize(header) + length_at(26) + length_at(28);
  if (archive_filter_bytes(archive_.get(), 0) <= data_start) return;
  note_damage("it is several zip files in one, and only the last is read");
}

// Opens the next of several concatenated tar files, and returns false if there is none. libarchive
// can continue by itself, but then it does not report where a part ends.
bool ArchiveReader::go_to_next_part() {
  if (!is_tar()) return false;
  const std::uint64_t end = part_start_ + archive_filter_bytes(archive_.get(), 0);
  std::string_view rest = last_block_.substr(
      last_block_.size() - std::min<std::uint64_t>(position_ - end, last_block_.size()));
  while (rest.find_first_not_of('\0') == std::string_view::npos) {
    rest = read_block();
    if (rest.empty()) return false;
  }
  unread_ = rest.substr(rest.find_first_not_of('\0'));
  part_start_ = position_ -= unread_.size();
  if (!looks_like_archive(unread_) || unread_.starts_with("PK\3\4")) {
    note_damage(
        fmt::format("the archive ends at byte {}, and what follows is not read", position_));
    return false;
  }
  ++part_;
  open_part();
  return true;
}

void ArchiveReader::check_end() {
  // Read to the end, since the checksum of a compressed stream comes after the end of the archive.
  while (!seekable_bytes_ && !read_block().empty()) continue;
  note_damage(source_->damage());
  // libarchive accepts a tar file that stops between two members, without its closing blocks.
  if (is_tar() &&
      archive_read_header_position(archive_.get()) == archive_filter_bytes(archive_.get(), 0)) {
    note_failure();
  }
}

// Reads block by block, since archive_read_data() discards what it has read when it meets damage.
std::size_t ArchiveReader::read(std::span<char> buffer) {
  while (pending_.empty() && !member_ended_) {
    const void* data = nullptr;
    std::size_t size = 0;
    la_int64_t offset = 0;
    const int code = archive_read_data_block(archive_.get(), &data, &size, &offset);
    if (code < 0) note_failure();
    member_ended_ = code != ARCHIVE_OK;
    if (!member_ended_) pending_ = {static_cast<const char*>(data), size};
  }
  const std::size_t count = pending_.copy(buffer.data(), buffer.size());
  pending_.remove_prefix(count);
  unpacked_.add(count);
  return count;
}

}  // namespace analyzer
