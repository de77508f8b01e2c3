#include "hccl/database_file.hpp"

#include <boost/endian/conversion.hpp>
#include <fmt/format.h>

namespace hccl {
namespace {

constexpr std::string_view database_signature = "SQLite format 3";
constexpr std::size_t database_header_bytes = 100;

// SQLite allocates this for an open file, and passes back a pointer to its first member.
struct OpenFile {
  sqlite3_file base;
  DatabaseFile* owner;
};

DatabaseFile& owner_of(sqlite3_file* file) { return *reinterpret_cast<OpenFile*>(file)->owner; }

// Multiplies the header's page size by its page count. See sqlite.org/fileformat.html.
std::int64_t size_in_header(std::string_view header) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(header.data());
  const std::int64_t page_bytes = boost::endian::load_big_u16(bytes + 16);
  return (page_bytes == 1 ? 65536 : page_bytes) * boost::endian::load_big_u32(bytes + 28);
}

}  // namespace

bool begins_like_database(std::string_view head) { return head.starts_with(database_signature); }

bool is_database_file(const sdk::Entry& file) {
  return begins_like_database(file.open_binary().read_up_to(database_signature.size()));
}

DatabaseFile::DatabaseFile(const sdk::Entry& file, std::size_t most_bytes)
    : stream_(file.open_binary()),
      vfs_name_(fmt::format("hccl-{}", static_cast<const void*>(this))) {
  if (!stream_.seekable_bytes()) copy_ = stream_.read_up_to(most_bytes);
  bytes_ = copy_ ? std::ssize(*copy_) : *stream_.seekable_bytes();

  std::string header(database_header_bytes, '\0');
  header.resize(read_at(0, header));
  if (header.empty()) throw file.error("the file is empty");
  if (!begins_like_database(header)) throw file.error("it is no SQLite database");
  if (header.size() < database_header_bytes) {
    throw file.error("the database is cut off in its header", {.offset = bytes_});
  }
  // SQLite refuses a file that is shorter than its header says. It is told the declared size, so
  // that only the reads of the lost pages fail.
  declared_bytes_ = std::max(bytes_, size_in_header(header));

  vfs_ = {.iVersion = 1,
          .szOsFile = sizeof(OpenFile),
          .mxPathname = 64,
          .zName = vfs_name(),
          .pAppData = this,
          .xOpen = open,
          .xDelete = [](sqlite3_vfs*, const char*, int) { return SQLITE_READONLY; },
          .xAccess =
              [](sqlite3_vfs*, const char*, int, int* exists) {
                *exists = 0;
                return SQLITE_OK;
              },
          .xFullPathname =
              [](sqlite3_vfs*, const char* name, int room, char* path) {
                sqlite3_snprintf(room, path, "%s", name);
                return SQLITE_OK;
              }};
  if (sqlite3_vfs_register(&vfs_, 0) != SQLITE_OK) throw std::bad_alloc();
}

DatabaseFile::~DatabaseFile() { sqlite3_vfs_unregister(&vfs_); }

int DatabaseFile::open(sqlite3_vfs* vfs, const char* /*name*/, sqlite3_file* file, int flags,
                       int* granted_flags) {
  static constexpr sqlite3_io_methods methods{
      .iVersion = 1,
      .xClose = [](sqlite3_file*) { return SQLITE_OK; },
      .xRead =
          [](sqlite3_file* self, void* buffer, int count, sqlite3_int64 offset) {
            const std::span bytes(static_cast<char*>(buffer), static_cast<std::size_t>(count));
            return owner_of(self).read_for_sqlite(offset, bytes);
          },
      .xWrite = [](sqlite3_file*, const void*, int, sqlite3_int64) { return SQLITE_READONLY; },
      .xTruncate = [](sqlite3_file*, sqlite3_int64) { return SQLITE_READONLY; },
      .xSync = [](sqlite3_file*, int) { return SQLITE_OK; },
      .xFileSize =
          [](sqlite3_file* self, sqlite3_int64* size) {
            *size = owner_of(self).declared_bytes_;
            return SQLITE_OK;
          },
      .xLock = [](sqlite3_file*, int) { return SQLITE_OK; },
      .xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; },
      .xCheckReservedLock =
          [](sqlite3_file*, int* is_locked) {
            *is_locked = 0;
            return SQLITE_OK;
          },
      .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
      .xSectorSize = [](sqlite3_file*) { return 0; },
      // SQLite looks for no journal of an immutable file, even if the file is in WAL mode.
      .xDeviceCharacteristics = [](sqlite3_file*) { return SQLITE_IOCAP_IMMUTABLE; }};

  file->pMethods = nullptr;
  if ((flags & SQLITE_OPEN_MAIN_DB) == 0) return SQLITE_CANTOPEN;
  *reinterpret_cast<OpenFile*>(file) = {{&methods}, static_cast<DatabaseFile*>(vfs->pAppData)};
  if (granted_flags) *granted_flags = SQLITE_OPEN_READONLY;
  return SQLITE_OK;
}

std::size_t DatabaseFile::read_at(std::int64_t offset, std::span<char> buffer) const {
  if (offset >= bytes_) return 0;
  return copy_ ? copy_->copy(buffer.data(), buffer.size(), offset)
               : stream_.read_at(offset, buffer);
}

// A short read is an error too, since SQLite would take zeros for the rest of the page.
int DatabaseFile::read_for_sqlite(std::int64_t offset, std::span<char> buffer) noexcept {
  try {
    if (read_at(offset, buffer) == buffer.size()) return SQLITE_OK;
    read_failure_ =
        fmt::format("the database is cut off after {} of {} bytes", bytes_, declared_bytes_);
  } catch (const std::exception& error) {
    read_failure_ = error.what();
  }
  return SQLITE_IOERR_READ;
}

}  // namespace hccl
