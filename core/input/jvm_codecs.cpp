#include "jvm_codecs.hpp"

#include <lz4.h>
#include <snappy.h>
#include <xxhash.h>

#include <algorithm>
#include <utility>

#include <fmt/format.h>

extern "C" {
#include <lzf.h>
}

namespace analyzer {
namespace {

// Stored bytes that can be looked at before they are taken.
class Window {
 public:
  explicit Window(Source& source) : source_(source) {}

  // Fewer only at the end. It grows as bytes arrive, so a false length costs no memory.
  std::string_view peek(std::size_t count) {
    constexpr std::size_t step = 64 << 10;
    while (bytes_.size() - start_ < count && !ended_) {
      bytes_.erase(0, std::exchange(start_, 0));
      const std::size_t filled = bytes_.size();
      bytes_.resize(filled + step);
      bytes_.resize(filled + source_.read({bytes_.data() + filled, step}));
      ended_ = bytes_.size() == filled;
    }
    return std::string_view(bytes_).substr(start_, count);
  }

  void take(std::size_t count) {
    start_ += count;
    offset_ += count;
  }

  // Goes to the next `mark` after this place, or else to the end.
  void seek_next(std::string_view mark) {
    do {
      take(1);
    } while (!peek(1).empty() && peek(mark.size()) != mark);
  }

  std::uint64_t offset() const { return offset_; }

 private:
  Source& source_;
  std::string bytes_;
  std::size_t start_ = 0;
  std::uint64_t offset_ = 0;
  bool ended_ = false;
};

// What came of reading one block. After `corrupt` the window is at the next; `lost` has no next.
enum class Block { decoded, end_mark, corrupt, lost, truncated };
using ReadBlock = Block (*)(Window& in, std::string& out);

std::uint32_t big_endian(std::string_view bytes) {
  std::uint32_t number = 0;
  for (const char each : bytes) number = number << 8U | static_cast<unsigned char>(each);
  return number;
}

std::uint32_t little_endian_at(std::string_view bytes, std::size_t at) {
  return __builtin_bswap32(big_endian(bytes.substr(at, 4)));
}

// The signature, a byte with the method and the greatest size, and three numbers: the stored size,
// the decoded size and a checksum. Both sizes are 0 in the end mark.
Block read_lz4_java(Window& in, std::string& out) {
  constexpr std::size_t header_bytes = 21;
  constexpr unsigned stored = 1;
  constexpr unsigned compressed = 2;
  constexpr XXH32_hash_t checksum_seed = 0x9747b28c;
  constexpr XXH32_hash_t checksum_mask = 0x0fffffff;

  const std::string_view header = in.peek(header_bytes);
  if (header.size() < header_bytes) return Block::truncated;
  const unsigned token = static_cast<unsigned char>(header[8]);
  const unsigned method = token >> 4U;
  const std::uint32_t most_bytes = 1024U << (token & 0xfU);
  const std::uint32_t stored_bytes = little_endian_at(header, 9);
  const std::uint32_t decoded_bytes = little_endian_at(header, 13);
  const std::uint32_t checksum = little_endian_at(header, 17);
  const auto skip = [&] {
    in.seek_next(lz4_java_signature);
    return Block::corrupt;
  };
  if (!header.starts_with(lz4_java_signature) || (method != stored && method != compressed) ||
      decoded_bytes > most_bytes || stored_bytes > 2 * most_bytes) {
    return skip();
  }

  const std::string_view payload = in.peek(header_bytes + stored_bytes).substr(header_bytes);
  if (payload.size() < stored_bytes) {
    const bool block_follows = payload.find(lz4_java_signature) != std::string_view::npos;
    return block_follows ? skip() : Block::truncated;
  }
  if (method == stored) {
    out = payload;
  } else {
    out.resize(decoded_bytes);
    const int size = LZ4_decompress_safe(payload.data(), out.data(), static_cast<int>(stored_bytes),
                                         static_cast<int>(decoded_bytes));
    out.resize(std::max(size, 0));
  }
  const bool end = stored_bytes == 0 && decoded_bytes == 0;
  if (out.size() != decoded_bytes ||
      (!end && (XXH32(out.data(), out.size(), checksum_seed) & checksum_mask) != checksum)) {
    return skip();
  }
  in.take(header_bytes + stored_bytes);
  return end ? Block::end_mark : Block::decoded;
}

// A header, which may come again, or a length and a block. There is no checksum and no end mark.
Block read_snappy_java(Window& in, std::string& out) {
  constexpr std::size_t header_bytes = 16;
  constexpr std::size_t length_bytes = 4;
  constexpr std::size_t most_stored_bytes = 512 << 20;  // snappy-java's own limit
  constexpr std::size_t most_expansion = 22;            // 3 bytes can stand for 64

  const std::string_view length = in.peek(length_bytes);
  if (length.size() < length_bytes) return Block::truncated;
  const bool is_header = snappy_java_signature.starts_with(length);
  const std::size_t size = is_header ? header_bytes : length_bytes + big_endian(length);
  if (size == length_bytes || size > most_stored_bytes) return Block::lost;
  const std::string_view payload = in.peek(size).substr(length_bytes);
  if (payload.size() < size - length_bytes) return Block::truncated;
  in.take(size);
  if (is_header) return Block::decoded;

  std::size_t decoded_bytes = 0;
  const bool sound =
      snappy::GetUncompressedLength(payload.data(), payload.size(), &decoded_bytes) &&
      decoded_bytes <= most_expansion * payload.size() &&
      snappy::Uncompress(payload.data(), payload.size(), &out);
  return sound ? Block::decoded : Block::corrupt;
}

// A signature, the stored size and, if it is compressed, the decoded size. There is no checksum and
// no end mark.
Block read_lzf(Window& in, std::string& out) {
  const bool compressed = in.peek(3) == lzf_compressed_signature;
  const std::size_t header_bytes = compressed ? 7 : 5;
  const std::string_view header = in.peek(header_bytes);
  if (header.size() < header_bytes) return Block::truncated;
  if (!compressed && !header.starts_with(lzf_stored_signature)) {
    in.seek_next(lzf_compressed_signature);
    return Block::corrupt;
  }
  const std::uint32_t stored_bytes = big_endian(header.substr(3, 2));
  const std::uint32_t decoded_bytes = big_endian(header.substr(5));
  const std::string_view payload = in.peek(header_bytes + stored_bytes).substr(header_bytes);
  if (payload.size() < stored_bytes) return Block::truncated;
  in.take(header_bytes + stored_bytes);
  if (!compressed) {
    out = payload;
    return Block::decoded;
  }
  out.resize(decoded_bytes);
  const bool sound = stored_bytes > 0 && lzf_decompress(payload.data(), stored_bytes, out.data(),
                                                        decoded_bytes) == decoded_bytes;
  return sound ? Block::decoded : Block::corrupt;
}

class BlockSource : public Source {
 public:
  BlockSource(SourcePtr inner, std::string_view name, ReadBlock read_block, bool needs_end_mark)
      : inner_(std::move(inner)),
        name_(name),
        read_block_(read_block),
        needs_end_mark_(needs_end_mark) {}

  std::size_t read(std::span<char> buffer) override {
    while (given_ == block_.size() && !ended_) next_block();
    const std::size_t count = block_.copy(buffer.data(), buffer.size(), given_);
    given_ += count;
    return count;
  }

  std::string damage() const override {
    if (!ended_) return {};
    if (std::string cause = inner_->damage(); !cause.empty()) return cause;
    return first_damage_ + (damaged_again_ ? ", and again further on" : "");
  }

 private:
  void next_block() {
    block_.clear();
    given_ = 0;
    const std::uint64_t offset = window_.offset();
    if (window_.peek(1).empty()) {
      if (needs_end_mark_ && last_ == Block::decoded) note("truncated", offset);
      ended_ = true;
      return;
    }
    last_ = read_block_(window_, block_);
    if (last_ == Block::decoded || last_ == Block::end_mark) return;
    note(last_ == Block::truncated ? "truncated" : "corrupt", offset);
    ended_ = last_ != Block::corrupt;
    block_ = ended_ ? "" : "\n";
  }

  void note(std::string_view how, std::uint64_t offset) {
    if (!first_damage_.empty()) {
      damaged_again_ = true;
      return;
    }
    first_damage_ = fmt::format("the {} stream is {} in the block at byte {}", name_, how, offset);
  }

  SourcePtr inner_;
  Window window_{*inner_};
  std::string_view name_;
  ReadBlock read_block_;
  bool needs_end_mark_;
  std::string block_;
  std::size_t given_ = 0;
  Block last_ = Block::decoded;
  bool ended_ = false;
  std::string first_damage_;
  bool damaged_again_ = false;
};

}  // namespace

SourcePtr open_lz4_java(SourcePtr stored, std::string_view codec_name) {
  return std::make_unique<BlockSource>(std::move(stored), codec_name, read_lz4_java, true);
}

SourcePtr open_snappy_java(SourcePtr stored, std::string_view codec_name) {
  return std::make_unique<BlockSource>(std::move(stored), codec_name, read_snappy_java, false);
}

SourcePtr open_lzf(SourcePtr stored, std::string_view codec_name) {
  return std::make_unique<BlockSource>(std::move(stored), codec_name, read_lzf, false);
}

}  // namespace analyzer
