// Tar and zip archives, whole and damaged, are read as folders.
#include "base/strings.hpp"
#include "input/content.hpp"
#include "input/tree.hpp"
#include "support/scratch.hpp"
#include "support/streams.hpp"

namespace input_archive_test {

using namespace analyzer;

namespace {

struct CountedFile : Entry {
  explicit CountedFile(EntryPtr real)
      : Entry(real->name(), real->path(), false), file(std::move(real)) {}

  std::optional<std::int64_t> stored_bytes() const override { return file->stored_bytes(); }
  SourcePtr open() const override {
    ++passes;
    return file->open();
  }

  EntryPtr file;
  mutable int passes = 0;
};

struct Archives : Scratch {
  EntryPtr top(const std::string& name) { return tree.unpacked(tree.at({path(name)})); }

  static std::string text_of(const EntryPtr& folder, const std::string& member) {
    const EntryPtr file = find_below(folder, split(member, '/'));
    BOOST_TEST_REQUIRE(!!file, member << " is missing");
    return drain(*open_content(*file, Content::text));
  }

  InputTree tree;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(input, Archives)

BOOST_AUTO_TEST_CASE(tar_and_zip_are_folders_whatever_their_name) {
  write("d/größe.txt", "one");
  write("d/sub/inner", "two");
  out("gzip d/sub/inner; tar cf a ./d; tar cf - d | xz > b; zip -qrD c.zip d; zip -qr - d | cat > "
      "e");
  for (const char* name : {"a", "b", "c.zip", "e"}) {
    BOOST_TEST_INFO_SCOPE(name);
    const EntryPtr archive = top(name);
    BOOST_TEST(text_of(archive, "d/sub/inner.gz") == "two");
    BOOST_TEST(text_of(archive, "d/sub/../größe.txt") == "one");
    BOOST_TEST(archive->child("d")->children().size() == 2U);
    BOOST_TEST(archive->archive_damage() == "");
  }
}

BOOST_AUTO_TEST_CASE(large_members_open_in_any_order_and_often) {
  const std::array texts{noise(2'500'000, 1), noise(2'200'000, 2)};
  write("0", texts[0]);
  write("1", texts[1]);
  out("tar cf plain.tar 0 1; zstd -q1 plain.tar; zip -q1 both.zip 0 1");
  for (const char* name : {"plain.tar", "plain.tar.zst", "both.zip"}) {
    const EntryPtr archive = top(name);
    for (const int member : {1, 0, 1, 0, 1}) {
      BOOST_TEST((text_of(archive, std::to_string(member)) == texts.at(member)), name);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_member_of_a_nested_archive_is_found_again_by_its_address) {
  write("d/file", "deep");
  out("tar czf inner.tgz d; zip -q outer.zip inner.tgz");
  const EntryPtr file =
      find_below(tree.unpacked(top("outer.zip")->child("inner.tgz")), {"d", "file"});
  BOOST_TEST(file->path() == path("outer.zip/inner.tgz/d/file"));
  BOOST_TEST(drain(*InputTree().at(file->address())->open()) == "deep");
}

BOOST_AUTO_TEST_CASE(hard_links_are_read_and_no_path_leads_out) {
  write("d/file", "same");
  out("ln d/file d/link; ln -s file d/soft; cd d; tar -cPf ../a.tar ../d/file ../d/link soft");
  const EntryPtr archive = top("a.tar");
  BOOST_TEST(text_of(archive, "d/link") == "same");
  BOOST_TEST(archive->children().size() == 1U);
  BOOST_TEST(!archive->parent());
}

BOOST_AUTO_TEST_CASE(a_cut_archive_gives_what_it_has_and_says_so) {
  const std::string second = noise(100'000);
  write("first", "whole");
  write("second", second);
  out("tar cf a.tar first second; gzip -k a.tar; zip -q a.zip first second;"
      "for a in a.tar a.tar.gz a.zip; do head -c 40000 $a > cut-$a; done;"
      "head -c 1024 a.tar > between.tar");
  for (const char* name : {"cut-a.tar", "cut-a.tar.gz", "cut-a.zip"}) {
    BOOST_TEST_INFO_SCOPE(name);
    const EntryPtr archive = top(name);
    BOOST_TEST(text_of(archive, "first") == "whole");
    const std::string part = text_of(archive, "second");
    BOOST_TEST((part.size() > 30'000 && second.starts_with(part)));
    BOOST_TEST(has(archive->archive_damage(), "truncated"));
  }
  BOOST_TEST(has(top("between.tar")->archive_damage(), "truncated"));
}

BOOST_AUTO_TEST_CASE(the_damage_of_an_archive_reaches_the_user) {
  out("cp $BIGSLICE trace; seq 99999 > later; tar cf a.tar trace later; head -c 50000 a.tar > "
      "cut.tar");
  BOOST_TEST(has(err(0, "analyzer cut.tar"), "warning: cut.tar: the archive is truncated"));
  BOOST_TEST(
      has(err(1, "zip -qP secret a.zip trace; analyzer a.zip"), "a.zip: the archive is encrypted"));
}

BOOST_AUTO_TEST_CASE(what_no_plugin_reads_costs_no_room) {
  out("cp -r $TOIL s; for i in {1..40}; do truncate -s 1M s/files/$i; done;"
      "for f in s/stats/*/*; do printf '%100000s' >> $f; done;"
      "tar cf s.tar s/files s/stats; zstd -q s.tar; zip -qr s.zip s/files s/stats");
  for (const std::string name : {"s.tar", "s.tar.zst", "s.zip"}) {
    BOOST_TEST(quiet("ulimit -f 20000; analyzer --format=classic " + name) ==
               quiet("analyzer --format=classic $TOIL"));
  }
}

BOOST_AUTO_TEST_CASE(many_folders_take_few_passes) {
  const std::string text(100'000, 'x');
  for (int i = 0; i < 400; ++i) write("d/" + std::to_string(i) + "/log", text);
  out("tar c d | zstd -q > d.tar.zst");
  const auto file = std::make_shared<CountedFile>(tree.at({path("d.tar.zst")}));
  for (const EntryPtr& folder : tree.unpacked(file)->child("d")->children()) {
    BOOST_TEST((text_of(folder, "log") == text));
  }
  BOOST_TEST(file->passes <= 6);
}

BOOST_AUTO_TEST_CASE(a_wrong_checksum_in_a_zip_is_damage) {
  out("zip -qj0 a.zip $BIGSLICE; sed -i s/worker-1/worker-9/ a.zip");
  BOOST_TEST(has(err(0, "analyzer a.zip"), "CRC"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace input_archive_test
