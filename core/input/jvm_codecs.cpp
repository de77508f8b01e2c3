#include "input/jvm_codecs.hpp"

#include <lz4.h>
#include <snappy.h>
#include <xxhash.h>

#include <algorithm>
#include <utility>

#include <analyzer/sdk/ahead.hpp>
#include <fmt/format.h>

extern "C" {
#include <lzf.h>
}

namespace analyzer {
namespace {

// A buffer over a Source, which lets the caller look at bytes before consuming them.
class PeekBuffer {
 public:
  explicit PeekBuffer(Source& source) : source_(source) {}

  // Returns fewer than `count` bytes only at the end of the stream. The buffer grows as bytes
  // arrive, so a corrupt length cannot cause a huge allocation.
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

  // Advances to the next occurrence of `mark` after the current position, or else to the end.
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

// The result of looking for a block. A `mark` is a header or an end mark, and has no data. After
// `corrupt` the search continues at the next block; after `lost` no further block can be found.
enum class Found { block, mark, corrupt, lost, truncated, nothing };

// A stream format. Finding blocks is sequential but quick, and decoding them can run in parallel.
struct Framing {
  Found (*find)(PeekBuffer& in, std::string& stored);
  bool (*decode)(std::string_view stored, std::string& out);
  bool needs_end_mark;
};

std::uint32_t big_endian(std::string_view bytes) {
  std::uint32_t number = 0;
  for (const char each : bytes) number = number << 8U | static_cast<unsigned char>(each);
  return number;
}

std::uint32_t little_endian_at(std::string_view bytes, std::size_t at) {
  return __builtin_bswap32(big_endian(bytes.substr(at, 4)));
}

// The header has the signature, one byte with the method and the maximum size, the stored size, the
// decoded size and a checksum. In the end mark both sizes are 0.
struct Lz4Header {
  static constexpr std::size_t bytes = 21;
  static constexpr unsigned stored = 1;
  static constexpr unsigned compressed = 2;

  explicit Lz4Header(std::string_view header)
      : method(big_endian(header.substr(8, 1)) >> 4U),
        max_bytes(1024U << (big_endian(header.substr(8, 1)) & 0xfU)),
        stored_bytes(little_endian_at(header, 9)),
        decoded_bytes(little_endian_at(header, 13)),
        checksum(little_endian_at(header, 17)) {}

  bool is_plausible() const {
    return (method == stored || method == compressed) && decoded_bytes <= max_bytes &&
           stored_bytes <= 2 * max_bytes;
  }
  bool is_end_mark() const { return stored_bytes == 0 && decoded_bytes == 0; }

  unsigned method;
  std::uint32_t max_bytes;
  std::uint32_t stored_bytes;
  std::uint32_t decoded_bytes;
  std::uint32_t checksum;
};

bool decode_lz4_java(std::string_view stored, std::string& out) {
  constexpr XXH32_hash_t checksum_seed = 0x9747b28c;
  constexpr XXH32_hash_t checksum_mask = 0x0fffffff;

  const Lz4Header header(stored);
  const std::string_view payload = stored.substr(Lz4Header::bytes);
  if (header.method == Lz4Header::stored) {
    out = payload;
  } else {
    out.resize(header.decoded_bytes);
    const int size = LZ4_decompress_safe(
        payload.data(), out.data(), static_cast<int>(payload.size()), static_cast<int>(out.size()));
    out.resize(std::max(size, 0));
  }
  return out.size() == header.decoded_bytes &&
         (XXH32(out.data(), out.size(), checksum_seed) & checksum_mask) == header.checksum;
}

Found find_lz4_java(PeekBuffer& in, std::string& stored) {
  const std::string_view start = in.peek(Lz4Header::bytes);
  if (start.size() < Lz4Header::bytes) return Found::truncated;
  const Lz4Header header(start);
  const auto skip = [&] {
    in.seek_next(lz4_java_signature);
    return Found::corrupt;
  };
  if (!start.starts_with(lz4_java_signature) || !header.is_plausible()) return skip();

  const std::size_t size = Lz4Header::bytes + header.stored_bytes;
  stored = in.peek(size);
  if (stored.size() < size) {
    const bool block_follows =
        stored.find(lz4_java_signature, Lz4Header::bytes) != std::string::npos;
    return block_follows ? skip() : Found::truncated;
  }
  // If no signature follows the block, its size may be corrupt. Only decoding it can tell.
  if (!header.is_end_mark() &&
      in.peek(size + lz4_java_signature.size()).substr(size) != lz4_java_signature) {
    if (std::string decoded; !decode_lz4_java(stored, decoded)) return skip();
  }
  in.take(size);
  return header.is_end_mark() ? Found::mark : Found::block;
}

// The stream has a header, which may recur, and blocks that each start with their length. There is
// no checksum and no end mark.
Found find_snappy_java(PeekBuffer& in, std::string& stored) {
  constexpr std::size_t header_bytes = 16;
  constexpr std::size_t length_bytes = 4;
  constexpr std::size_t max_stored_bytes = 512 << 20;  // snappy-java's own limit

  const std::string_view length = in.peek(length_bytes);
  if (length.size() < length_bytes) return Found::truncated;
  const bool is_header = snappy_java_signature.starts_with(length);
  const std::size_t size = is_header ? header_bytes : length_bytes + big_endian(length);
  if (size == length_bytes || size > max_stored_bytes) return Found::lost;
  stored = in.peek(size).substr(length_bytes);
  if (stored.size() < size - length_bytes) return Found::truncated;
  in.take(size);
  return is_header ? Found::mark : Found::block;
}

bool decode_snappy_java(std::string_view stored, std::string& out) {
  constexpr std::size_t max_expansion = 22;  // 3 bytes can stand for 64
  std::size_t decoded_bytes = 0;
  return snappy::GetUncompressedLength(stored.data(), stored.size(), &decoded_bytes) &&
         decoded_bytes <= max_expansion * stored.size() &&
         snappy::Uncompress(stored.data(), stored.size(), &out);
}

// The header has a signature, the stored size and, for a compressed block, the decoded size. There
// is no checksum and no end mark.
std::size_t lzf_header_bytes(std::string_view start) {
  return start.starts_with(lzf_compressed_signature) ? 7 : 5;
}

Found find_lzf(PeekBuffer& in, std::string& stored) {
  const std::size_t header_bytes = lzf_header_bytes(in.peek(3));
  const std::string_view header = in.peek(header_bytes);
  if (header.size() < header_bytes) return Found::truncated;
  if (!header.starts_with(lzf_compressed_signature) && !header.starts_with(lzf_stored_signature)) {
    in.seek_next(lzf_compressed_signature);
    return Found::corrupt;
  }
  const std::size_t size = header_bytes + big_endian(header.substr(3, 2));
  stored = in.peek(size);
  if (stored.size() < size) return Found::truncated;
  in.take(size);
  return Found::block;
}

bool decode_lzf(std::string_view stored, std::string& out) {
  const std::string_view payload = stored.substr(lzf_header_bytes(stored));
  if (stored.starts_with(lzf_stored_signature)) {
    out = payload;
    return true;
  }
  out.resize(big_endian(stored.substr(5, 2)));
  return !payload.empty() &&
         lzf_decompress(payload.data(), static_cast<unsigned>(payload.size()), out.data(),
                        static_cast<unsigned>(out.size())) == out.size();
}

class BlockSource : public Source {
 public:
  BlockSource(SourcePtr inner, std::string_view name, Framing framing, unsigned threads)
      : inner_(std::move(inner)),
        name_(name),
        framing_(framing),
        ahead_(
            threads, [this](Block& block) { return find(block); },
            [this](Block& block) { decode(block); }) {}

  std::size_t read(std::span<char> buffer) override {
    while (unread_.empty() && !ended_) next_block();
    const std::size_t count = unread_.copy(buffer.data(), buffer.size());
    unread_.remove_prefix(count);
    return count;
  }

  std::string damage() const override {
    if (!ended_) return {};
    if (std::string cause = inner_->damage(); !cause.empty()) return cause;
    return first_damage_ + (damaged_again_ ? ", and again further on" : "");
  }
  bool only_lacks_end() const override {
    return !is_corrupt_ && (inner_->damage().empty() || inner_->only_lacks_end());
  }

 private:
  struct Block {
    std::uint64_t offset = 0;
    Found found = Found::nothing;
    std::string stored;
    std::string decoded;
  };

  static bool is_last(Found found) {
    return found == Found::lost || found == Found::truncated || found == Found::nothing;
  }

  bool find(Block& block) {
    if (found_last_) return false;
    block.offset = buffer_.offset();
    block.found = buffer_.peek(1).empty() ? Found::nothing : framing_.find(buffer_, block.stored);
    found_last_ = is_last(block.found);
    return true;
  }

  void decode(Block& block) const {
    if (block.found == Found::block && !framing_.decode(block.stored, block.decoded)) {
      block.found = Found::corrupt;
    }
  }

  void next_block() {
    const Block* block = ahead_.next();
    ended_ = !block || is_last(block->found);
    if (!block) return;
    const Found found = block->found;
    const bool lacks_end =
        found == Found::nothing && framing_.needs_end_mark && last_ == Found::block;
    if (found == Found::truncated || lacks_end) note_damage("truncated", block->offset);
    if (found == Found::corrupt || found == Found::lost) {
      is_corrupt_ = true;
      note_damage("corrupt", block->offset);
    }
    if (found == Found::block) unread_ = block->decoded;
    if (found == Found::corrupt) unread_ = "\n";
    last_ = found;
  }

  void note_damage(std::string_view how, std::uint64_t offset) {
    if (!first_damage_.empty()) {
      damaged_again_ = true;
      return;
    }
    first_damage_ = fmt::format("the {} stream is {} in the block at byte {}", name_, how, offset);
  }

  SourcePtr inner_;
  PeekBuffer buffer_{*inner_};
  bool found_last_ = false;
  std::string_view name_;
  const Framing framing_;
  std::string_view unread_;
  Found last_ = Found::block;
  bool ended_ = false;
  std::string first_damage_;
  bool damaged_again_ = false;
  bool is_corrupt_ = false;
  sdk::Ahead<Block> ahead_;  // declared last, so that its threads stop first
};

}  // namespace

SourcePtr open_lz4_java(SourcePtr stored, std::string_view codec_name, unsigned threads) {
  return std::make_unique<BlockSource>(std::move(stored), codec_name,
                                       Framing{find_lz4_java, decode_lz4_java, true}, threads);
}

SourcePtr open_snappy_java(SourcePtr stored, std::string_view codec_name, unsigned threads) {
  return std::make_unique<BlockSource>(
      std::move(stored), codec_name, Framing{find_snappy_java, decode_snappy_java, false}, threads);
}

SourcePtr open_lzf(SourcePtr stored, std::string_view codec_name, unsigned threads) {
  return std::make_unique<BlockSource>(std::move(stored), codec_name,
                                       Framing{find_lzf, decode_lzf, false}, threads);
}

}  // namespace analyzer
