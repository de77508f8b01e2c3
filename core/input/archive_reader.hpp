#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bounds.hpp"

struct archive;

namespace analyzer {

// Whether these first bytes are those of a tar or zip archive.
bool looks_like_archive(std::string_view head);

// One pass over a tar or zip archive. As a Source it gives the current member's bytes.
class ArchiveReader : public Source {
 public:
  struct Header {
    std::string path;
    bool is_file = false;
    bool is_folder = false;
    std::string same_as;  // the path of an earlier member, for a hard link
    std::optional<std::int64_t> bytes;
    std::optional<std::int64_t> modified_ns;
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
  void connect();
  void check_end();
  void note_damage(const std::string& cause);
  void note_failure();
  std::size_t read_block();

  SourcePtr source_;
  Unpacked unpacked_;
  std::exception_ptr source_failure_;  // which may not pass through libarchive
  std::optional<std::uint64_t> seekable_bytes_;
  std::uint64_t position_ = 0;
  std::vector<char> block_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::string damage_;
  std::string first_damage_;
  std::string_view pending_;
  bool member_ended_ = true;
};

}  // namespace analyzer
