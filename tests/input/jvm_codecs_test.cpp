// The lz4, snappy and lzf streams that Spark's Java libraries write.
#include "input/content.hpp"
#include "input/disk_entry.hpp"
#include "support/scratch.hpp"
#include "support/streams.hpp"

namespace input_jvm_codecs_test {

using namespace analyzer;
using namespace std::string_literals;

namespace {

constexpr std::array codecs{"lz4", "snappy", "lzf"};

struct Decoded {
  std::string text;
  std::string damage;
};

struct Streams : Scratch {
  Streams() {
    for (int i = 1; i <= 1500; ++i) text += std::to_string(i) + " " + std::string(100, '-') + "\n";
  }

  static std::string written_by(const std::string& codec) {
    return file_bytes(SOURCE_DIR "/tests/fixtures/codecs/lines." + codec);
  }

  Decoded decode(const std::string& bytes, std::size_t step = 1 << 16) const {
    write("file", bytes);
    const auto on_threads = [&](unsigned threads) {
      const SourcePtr source = open_content(*disk_entry(path("file")), Content::binary, threads);
      std::string all = drain(*source, step);
      return Decoded{std::move(all), source->damage()};
    };
    const Decoded parallel = on_threads(8);
    Decoded alone = on_threads(1);
    BOOST_TEST((parallel.text == alone.text));
    BOOST_TEST(parallel.damage == alone.damage);
    return alone;
  }

  std::string text;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(input, Streams)

BOOST_AUTO_TEST_CASE(jvm_streams_decode_alone_joined_and_gzipped) {
  for (const std::string codec : codecs) {
    BOOST_TEST_INFO_SCOPE(codec);
    const Decoded twice = decode(written_by(codec) + written_by(codec), 7);
    BOOST_TEST((twice.text == text + text));
    BOOST_TEST(twice.damage == "");
    write("once", written_by(codec));
    BOOST_TEST((decode(run("gzip -c once").out).text == text));
  }
}

BOOST_AUTO_TEST_CASE(stored_blocks_are_copied) {
  BOOST_TEST(decode("ZV\0\0\3abcZV\0\0\0ZV\0\0\1d"s).text == "abcd");
  // The checksum is the low 28 bits of XXH32("abc") with lz4-java's seed.
  const std::string end_mark = "LZ4Block\x15"s + std::string(12, '\0');
  const Decoded lz4 = decode("LZ4Block\x15\3\0\0\0\3\0\0\0\x22\xb2\x4c\x0d"s + "abc" + end_mark);
  BOOST_TEST(lz4.text == "abc");
  BOOST_TEST(lz4.damage == "");
}

BOOST_AUTO_TEST_CASE(a_cut_jvm_stream_gives_its_whole_blocks) {
  for (const std::string codec : codecs) {
    const std::string whole = written_by(codec);
    std::size_t longest = 0;
    for (std::size_t size = 8; size < whole.size(); size += size < 40 ? 1 : 61) {
      const Decoded cut = decode(whole.substr(0, size));
      BOOST_TEST_INFO_SCOPE(codec << " cut at " << size);
      BOOST_TEST(text.starts_with(cut.text));
      // A format without an end mark cannot reveal a cut between two blocks.
      const bool between_blocks = decode(whole.substr(0, size - 1)).text != cut.text || size == 16;
      if (codec == "lz4" || !between_blocks) BOOST_TEST(has(cut.damage, "truncated"));
      longest = cut.text.size();
    }
    BOOST_TEST(longest >= std::size_t{120'000});
  }
}

BOOST_AUTO_TEST_CASE(lz4_without_its_end_mark_is_truncated) {
  const std::string whole = written_by("lz4");
  const Decoded open = decode(whole.substr(0, whole.size() - 21));
  BOOST_TEST((open.text == text));
  BOOST_TEST(open.damage == "the lz4 stream is truncated in the block at byte 7792");
}

BOOST_AUTO_TEST_CASE(a_corrupt_block_becomes_a_line_feed_and_the_rest_is_read) {
  // Corrupt one byte of the first block: the checksum for lz4, and the decoded size for the others.
  for (const auto& [codec, place, block_start, block_bytes] :
       {std::tuple("lz4"s, 17, 0, 32768), {"snappy", 20, 16, 32768}, {"lzf", 6, 0, 65535}}) {
    std::string bytes = written_by(codec);
    bytes[place] ^= 1;
    const Decoded decoded = decode(bytes);
    BOOST_TEST((decoded.text == "\n" + text.substr(block_bytes)), codec);
    BOOST_TEST(decoded.damage == "the " + codec + " stream is corrupt in the block at byte " +
                                     std::to_string(block_start));
  }
}

BOOST_AUTO_TEST_CASE(an_lz4_length_beyond_the_end_loses_one_block) {
  std::string bytes = written_by("lz4");
  bytes[10] = 0x7f;
  BOOST_TEST((decode(bytes).text == "\n" + text.substr(32768)));
}

BOOST_AUTO_TEST_CASE(false_lengths_end_in_a_message) {
  const std::string snappy_header = written_by("snappy").substr(0, 16);
  BOOST_TEST(
      has(decode(snappy_header + "\x7f\xff\xff\xff..").damage, "corrupt in the block at byte 16"));
  BOOST_TEST(has(decode(snappy_header + "\0\0\0\5\xff\xff\xff\xff\x0f"s).damage, "corrupt"));
  BOOST_TEST(has(decode("LZ4Block\x25" + std::string(30, '\xff')).damage,
                 "corrupt in the block at byte 0"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace input_jvm_codecs_test
