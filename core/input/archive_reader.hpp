#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/bounds.hpp"

struct archive;

namespace analyzer {

// Whether these first bytes are those of a tar or zip archive.
bool looks_like_archive(std::string_view head);

// One pass over a tar or zip archive, or over several tar files that were joined with `cat`. As a
// Source it gives the current member's bytes.
class ArchiveReader : public Source {
 public:
  struct Header {
    std::string path;
    bool is_file = false;
    bool is_folder = false;
    std::string same_as;  // the path of an earlier member, for a hard link
    std::optional<std::int64_t> bytes;
    std::optional<std::int64_t> modified_ns;
    std::size_t part = 1;  // which of the joined tar files holds it
  };

  // `source` is the content of `file`.
  ArchiveReader(const Entry& file, SourcePtr source);
  ArchiveReader(const ArchiveReader&) = delete;

  // Goes to the next member. None at the end, or where damage() says why it cannot.
  std::optional<Header> next();
  std::size_t read(std::span<char> buffer) override;
  std::string damage() const override { return damage_; }
  // Of any member or header so far.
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
  Unpacked unpacked_;
  std::exception_ptr source_failure_;  // which may not pass through libarchive
  std::optional<std::uint64_t> seekable_bytes_;
  std::uint64_t position_ = 0;
  std::vector<char> block_;
  std::string_view last_block_;  // what the latest read put into block_
  std::string_view unread_;      // its end, where that is the start of the next part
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
