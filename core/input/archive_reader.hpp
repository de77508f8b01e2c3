// A wrapper around libarchive that reads an archive from start to end and reports any damage.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/bounds.hpp"

struct archive;

namespace analyzer {

// Returns whether `head`, the first bytes of a file, has the signature of a tar or zip archive.
bool looks_like_archive(std::string_view head);

// One pass over a tar or zip archive, or over several tar files that were concatenated with `cat`.
// As a Source, it reads the bytes of the current member.
class ArchiveReader : public Source {
 public:
  struct Header {
    std::string path;
    bool is_file = false;
    bool is_folder = false;
    std::string hard_link_target;  // the path of an earlier member, for a hard link
    std::optional<std::int64_t> bytes;
    std::optional<std::int64_t> modified_ns;
    std::size_t part = 1;  // which of the concatenated tar files holds the member
  };

  // `source` is the content of `file`.
  ArchiveReader(const Entry& file, SourcePtr source);
  ArchiveReader(const ArchiveReader&) = delete;

  // Moves to the next member. Returns nullopt at the end, or on a failure that damage() describes.
  std::optional<Header> next();
  std::size_t read(std::span<char> buffer) override;
  std::string damage() const override { return damage_; }
  // Returns the first damage found in any member or header so far, or an empty string.
  const std::string& first_damage() const { return first_damage_; }

 private:
  void open_part();
  void connect();
  bool is_tar() const;
  bool go_to_next_part();
  void check_start_of_zip();
  void check_end();
  void note_damage(const std::string& cause);
  void note_failure();
  std::string_view read_block();

  SourcePtr source_;
  UnpackedCounter unpacked_;
  std::exception_ptr source_failure_;  // saved, since it must not unwind through libarchive
  std::optional<std::uint64_t> seekable_bytes_;
  std::uint64_t position_ = 0;
  std::vector<char> block_;
  std::string_view last_block_;  // the bytes that read_block() last returned
  std::string_view unread_;      // the end of last_block_, if the next part starts there
  std::size_t part_ = 1;
  std::uint64_t part_start_ = 0;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::string damage_;
  std::string first_damage_;
  std::string_view pending_;
  bool has_member_ = false;
  bool member_ended_ = true;
};

}  // namespace analyzer
