// Compressed files, whole and damaged, are recognised by their content and decoded.
#include "input/content.hpp"

#include "base/strings.hpp"
#include "input/disk_entry.hpp"
#include "support/scratch.hpp"
#include "support/streams.hpp"

namespace input_content_test {

using namespace analyzer;

namespace {

constexpr std::array compressors{"gzip", "zstd", "bzip2 -1", "xz", "lz4 -B4"};

struct Files : Scratch {
  SourcePtr open(const std::string& name, Content content = Content::text) const {
    return open_content(*disk_entry(path(name)), content);
  }

  std::string compressed(const std::string& compressor, const std::string& text) const {
    write("plain", text);
    return run(compressor + " -c < plain").out;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(input, Files)

BOOST_AUTO_TEST_CASE(each_codec_is_told_by_content_and_reads_all_frames) {
  const std::string text = noise(300'000);
  for (const std::string compressor : compressors) {
    BOOST_TEST_CONTEXT(compressor) {
      write("file.txt", compressed(compressor, text) + compressed(compressor, "") +
                            compressed(compressor, "end") + std::string(8, '\0'));
      for (const std::size_t step : {7, 1 << 20}) {
        const SourcePtr source = open("file.txt");
        BOOST_TEST((drain(*source, step) == text + "end"));
        BOOST_TEST(source->damage() == "");
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(layers_are_undone_until_text_appears) {
  write("file", compressed("gzip", compressed("zstd --long=30", "\xef\xbb\xbftext")));
  BOOST_TEST(drain(*open("file")) == "text");
}

BOOST_AUTO_TEST_CASE(every_cut_gives_a_prefix_and_says_so) {
  const std::string text = noise(200);
  for (const std::string compressor : compressors) {
    const std::string whole = compressed(compressor, text);
    for (std::size_t size = 6; size < whole.size(); ++size) {
      write("cut", whole.substr(0, size));
      const SourcePtr source = open("cut");
      BOOST_TEST_INFO_SCOPE(compressor << " cut at " << size);
      BOOST_TEST(text.starts_with(drain(*source)));
      BOOST_TEST(has(source->damage(), "truncated"));
    }
  }
}

BOOST_AUTO_TEST_CASE(damage_costs_only_what_follows_it) {
  const std::string text = noise(1'000'000);
  for (const std::string compressor : compressors) {
    const std::string start = compressed(compressor, text);
    for (const std::string& damaged :
         {start.substr(0, start.size() * 9 / 10), start + "garbage follows here"}) {
      write("damaged", damaged);
      const SourcePtr source = open("damaged");
      const std::string read = drain(*source, 1 << 22);
      BOOST_TEST_INFO_SCOPE(compressor);
      BOOST_TEST(text.starts_with(read));
      BOOST_TEST(read.size() >= 750'000U);
      BOOST_TEST(source->damage() != "");
    }
  }
}

BOOST_AUTO_TEST_CASE(a_wrong_checksum_is_damage) {
  std::string bytes = compressed("gzip", "text");
  bytes[bytes.size() - 6] ^= 1;
  write("file", bytes);
  const SourcePtr source = open("file");
  drain(*source);
  BOOST_TEST(has(source->damage(), "the gzip stream is corrupt"));
}

BOOST_AUTO_TEST_CASE(only_text_loses_its_byte_order_mark) {
  write("file", "\xef\xbb\xbfhello");
  BOOST_TEST(drain(*open("file", Content::binary)) == "\xef\xbb\xbfhello");
  const SourcePtr text = open("file");
  std::string bytes(2, ' ');
  text->read_at(1, bytes);
  BOOST_TEST(bytes == "el");
  BOOST_TEST((text->seekable_bytes() == 5U));
}

BOOST_AUTO_TEST_CASE(a_listing_is_sorted_and_leaves_out_what_would_hang) {
  out("mkdir -p top/b other; touch top/c top/a; mkfifo top/fifo; ln -s .. top/up; ln -s nowhere "
      "top/broken; ln -s ../other top/link; ln -s ../top other/back");
  const EntryPtr top = disk_entry(path("top/"));
  Strings names;
  for (const EntryPtr& child : top->children()) names.push_back(child->name());
  BOOST_TEST(join(names) == "a, b, c, link");
  BOOST_TEST(top->child("link")->children().empty());
  BOOST_TEST(top->child("b")->parent()->name() == "top");
  BOOST_TEST(disk_entry(path("top/b/.."))->name() == "top");
  BOOST_TEST(!top->child("fifo"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace input_content_test
