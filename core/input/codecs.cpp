// libarchive could decode all of these, but it drops the last buffer of a stream that is cut off.
#include "input/codecs.hpp"

#include <bzlib.h>
#include <lz4frame.h>
#include <lzma.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <array>
#include <new>

#include <fmt/format.h>
#include <isa-l/igzip_lib.h>

#include "input/bounds.hpp"
#include "input/jvm_codecs.hpp"

namespace analyzer {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t input_bytes = 128 << 10;
// Several of the libraries use 32-bit sizes.
constexpr std::size_t max_output_bytes = 1 << 30;

struct Step {
  std::size_t consumed = 0;
  std::size_t produced = 0;
  bool frame_ended = false;
  bool corrupt = false;
};

class Decoder {
 public:
  Decoder() = default;
  Decoder(const Decoder&) = delete;
  virtual ~Decoder() = default;
  // After a frame has ended, the next step starts another.
  virtual Step step(std::span<char> in, std::span<char> out) = 0;
};

// Sets the buffers for gzip, bzip2 and xz, whose libraries all use zlib's field names.
template <class State>
void set_buffers(State& state, std::span<char> in, std::span<char> out) {
  state.next_in = reinterpret_cast<decltype(state.next_in)>(in.data());
  state.avail_in = static_cast<decltype(state.avail_in)>(in.size());
  state.next_out = reinterpret_cast<decltype(state.next_out)>(out.data());
  state.avail_out = static_cast<decltype(state.avail_out)>(out.size());
}

class Gzip : public Decoder {
 public:
  Gzip() { start(); }

  Step step(std::span<char> in, std::span<char> out) override {
    set_buffers(state_, in, out);
    const int code = isal_inflate(&state_);
    // At an error, ISA-L may give back bytes that it took in an earlier step.
    const std::size_t left = std::min<std::size_t>(state_.avail_in, in.size());
    const Step step{in.size() - left, out.size() - state_.avail_out,
                    state_.block_state == ISAL_BLOCK_FINISH, code != ISAL_DECOMP_OK};
    if (step.frame_ended) start();
    return step;
  }

 private:
  void start() {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP;
  }

  inflate_state state_{};
};

class Bzip2 : public Decoder {
 public:
  Bzip2() { start(); }
  ~Bzip2() override { BZ2_bzDecompressEnd(&state_); }

  Step step(std::span<char> in, std::span<char> out) override {
    set_buffers(state_, in, out);
    const int code = BZ2_bzDecompress(&state_);
    const Step step{in.size() - state_.avail_in, out.size() - state_.avail_out,
                    code == BZ_STREAM_END, code < 0};
    if (step.frame_ended) {
      BZ2_bzDecompressEnd(&state_);
      start();
    }
    return step;
  }

 private:
  void start() {
    if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }

  bz_stream state_{};
};

class Xz : public Decoder {
 public:
  Xz() { start(); }
  ~Xz() override { lzma_end(&state_); }

  Step step(std::span<char> in, std::span<char> out) override {
    set_buffers(state_, in, out);
    const lzma_ret code = lzma_code(&state_, LZMA_RUN);
    if (code == LZMA_MEM_ERROR) throw std::bad_alloc();
    const Step step{in.size() - state_.avail_in, out.size() - state_.avail_out,
                    code == LZMA_STREAM_END,
                    code != LZMA_OK && code != LZMA_STREAM_END && code != LZMA_BUF_ERROR};
    if (step.frame_ended) start();
    return step;
  }

 private:
  void start() {
    if (lzma_stream_decoder(&state_, UINT64_MAX, 0) != LZMA_OK) throw std::bad_alloc();
  }

  lzma_stream state_{};
};

class Zstd : public Decoder {
 public:
  Zstd() {
    if (!state_) throw std::bad_alloc();
    // Files made with `zstd --long` need more than the default window.
    ZSTD_DCtx_setParameter(state_, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }
  ~Zstd() override { ZSTD_freeDCtx(state_); }

  Step step(std::span<char> in, std::span<char> out) override {
    // A failing call discards what it had decoded, so give each call at most one block.
    ZSTD_inBuffer from{in.data(), std::min(in.size(), wanted_), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const std::size_t code = ZSTD_decompressStream(state_, &to, &from);
    if (ZSTD_getErrorCode(code) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    wanted_ = std::max<std::size_t>(code, 1);
    return {from.pos, to.pos, code == 0, ZSTD_isError(code) != 0};
  }

 private:
  ZSTD_DCtx* state_ = ZSTD_createDCtx();
  std::size_t wanted_ = 1;
};

class Lz4 : public Decoder {
 public:
  Lz4() {
    if (LZ4F_isError(LZ4F_createDecompressionContext(&state_, LZ4F_VERSION))) {
      throw std::bad_alloc();
    }
  }
  ~Lz4() override { LZ4F_freeDecompressionContext(state_); }

  Step step(std::span<char> in, std::span<char> out) override {
    Step step{std::min(in.size(), wanted_), out.size()};  // one block at most, as for zstd
    const std::size_t code =
        LZ4F_decompress(state_, out.data(), &step.produced, in.data(), &step.consumed, nullptr);
    wanted_ = std::max<std::size_t>(code, 1);
    step.frame_ended = code == 0;
    step.corrupt = LZ4F_isError(code) != 0;
    return step;
  }

 private:
  LZ4F_dctx* state_ = nullptr;
  std::size_t wanted_ = 1;
};

class DecodingSource : public Source {
 public:
  DecodingSource(SourcePtr inner, std::string_view name, std::unique_ptr<Decoder> decoder)
      : inner_(std::move(inner)), name_(name), decoder_(std::move(decoder)) {}

  std::size_t read(std::span<char> buffer) override {
    buffer = buffer.first(std::min(buffer.size(), max_output_bytes));
    while (!ended_) {
      fill();
      if (between_frames_ && !start_frame()) continue;
      const Step step = decoder_->step(pending_, buffer);
      pending_ = pending_.subspan(step.consumed);
      between_frames_ = step.frame_ended;
      const bool stuck = step.consumed == 0 && step.produced == 0 && !step.frame_ended;
      if (step.corrupt || stuck) end(step.corrupt || !inner_ended_);
      if (step.produced > 0) return step.produced;
    }
    return 0;
  }

  std::string damage() const override {
    const std::string cause = inner_->damage();
    return cause.empty() ? damage_ : cause;
  }
  bool only_lacks_end() const override {
    return !is_corrupt_ && (inner_->damage().empty() || inner_->only_lacks_end());
  }

 private:
  void fill() {
    if (!pending_.empty() || inner_ended_) return;
    pending_ = {input_.get(), inner_->read({input_.get(), input_bytes})};
    inner_ended_ = pending_.empty();
    bytes_in_ += pending_.size();
  }

  // Skips the zeros that tapes and xz add as padding. Returns false if more input is needed.
  bool start_frame() {
    while (!pending_.empty() && pending_.front() == '\0') pending_ = pending_.subspan(1);
    ended_ = inner_ended_;
    return !pending_.empty();
  }

  void end(bool is_corrupt) {
    ended_ = true;
    is_corrupt_ = is_corrupt;
    damage_ = fmt::format("the {} stream is {} at byte {}", name_,
                          is_corrupt ? "corrupt" : "truncated", bytes_in_ - pending_.size());
  }

  SourcePtr inner_;
  std::string_view name_;
  std::unique_ptr<Decoder> decoder_;
  std::unique_ptr<char[]> input_ = std::make_unique_for_overwrite<char[]>(input_bytes);
  std::span<char> pending_;
  std::uint64_t bytes_in_ = 0;
  bool between_frames_ = false;
  bool inner_ended_ = false;
  bool ended_ = false;
  bool is_corrupt_ = false;
  std::string damage_;
};

template <class T>
SourcePtr open_with(SourcePtr stored, std::string_view codec_name, unsigned /*threads*/) {
  return std::make_unique<DecodingSource>(std::move(stored), codec_name, std::make_unique<T>());
}

struct Codec {
  std::string_view name;
  std::string_view signature;
  SourcePtr (*open)(SourcePtr stored, std::string_view codec_name, unsigned threads);
};

constexpr std::array codecs{
    Codec{"gzip", "\x1f\x8b"sv, open_with<Gzip>},
    Codec{"zstd", "\x28\xb5\x2f\xfd"sv, open_with<Zstd>},
    Codec{"zstd", "\x50\x2a\x4d\x18"sv, open_with<Zstd>},  // pzstd starts with a skippable frame
    Codec{"bzip2", "BZh"sv, open_with<Bzip2>},
    Codec{"xz", "\xfd\x37zXZ\0"sv, open_with<Xz>},
    Codec{"lz4", "\x04\x22\x4d\x18"sv, open_with<Lz4>},
    Codec{"lz4", lz4_java_signature, open_lz4_java},
    Codec{"snappy", snappy_java_signature, open_snappy_java},
    Codec{"lzf", lzf_stored_signature, open_lzf},
    Codec{"lzf", lzf_compressed_signature, open_lzf},
};

}  // namespace

std::unique_ptr<PeekedSource> decompressed(const Entry& file, SourcePtr stored, unsigned threads) {
  auto peeked = std::make_unique<PeekedSource>(std::move(stored));
  for (std::size_t layers = 1;; ++layers) {
    const auto* codec = std::ranges::find_if(
        codecs, [&](const Codec& each) { return peeked->head().starts_with(each.signature); });
    if (codec == codecs.end()) return peeked;
    check_layers(file, layers);
    auto decoded = std::make_unique<CountedSource>(
        codec->open(std::move(peeked), codec->name, threads),
        [unpacked = UnpackedCounter(file)](std::size_t bytes) mutable { unpacked.add(bytes); });
    peeked = std::make_unique<PeekedSource>(std::move(decoded));
  }
}

}  // namespace analyzer
