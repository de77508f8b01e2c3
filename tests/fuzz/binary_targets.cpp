// The targets for the binary formats: Java's streams, the codecs and archives.
#include "base/files.hpp"
#include "ducc/java_stream.hpp"
#include "fuzz/memory_files.hpp"
#include "fuzz/targets.hpp"
#include "input/codecs.hpp"
#include "input/content.hpp"
#include "plugin/call.hpp"
#include "support/streams.hpp"

namespace fuzz {
namespace {

using namespace analyzer;
using namespace std::string_literals;

std::function<Strings()> stored_files(const Strings& paths) {
  return [=] {
    Strings all;
    for (const std::string& path : paths) all.push_back(read_file(SOURCE_DIR "/" + path));
    return all;
  };
}

// Asks of a value all that a plugin can. Objects can form cycles, so `visits` limits the walk.
void visit_java(const ducc::java::Value& value, int& visits) {
  if (--visits < 0) return;
  static_cast<void>(value.integer());
  static_cast<void>(value.text());
  for (const ducc::java::Value& each : value.map_values()) visit_java(each, visits);
  const auto* object = std::get_if<const ducc::java::Object*>(&value.data);
  if (!object) return;
  for (const ducc::java::Field& field : (*object)->type->fields)
    visit_java(value[field.name], visits);
}

void read_java(std::string_view bytes) {
  static Activity activity;
  static const PluginInfo plugin;
  const OptionValues options;
  InputTree tree;
  analyzer_call call{plugin, options, tree, activity};
  // Only the magic number keeps the host from taking the bytes for a compressed file.
  const std::string stream = std::string(ducc::java::stream_magic).append(bytes);
  static_cast<void>(ducc::java::root_class(stream));
  const ducc::java::Document document(
      {{&host_interface(), &call}, call.hold(entries_of({{"in", stream}}).front())});
  require(!document.damage() || document.damage()->place().offset <= std::ssize(stream),
          "the damage lies beyond the input");
  int visits = 30;
  visit_java(document.root(), visits);
}

Strings java_seeds() {
  const std::string version(8, '1');
  Strings seeds{"sr\0\1A"s + version + "\3\0\2J\0\5valueL\0\1bt\0\1Lxp"s + version +
                    "t\0\2\xc0\x80w\1?t\0\1kq\0\x7e\0\2x"s,
                "ur\0\2[L"s + version + "\2\0\0xp\0\0\0\2~r\0\1E"s + version +
                    "\x12\0\0xpt\0\1avq\0\x7e\0\0"s};
  for (const std::string& stream :
       stored_files({"tests/plugins/ducc/fixtures/work-item-status.ser"})()) {
    seeds.push_back(stream.substr(ducc::java::stream_magic.size()));
  }
  return seeds;
}

void decode(std::string_view bytes) {
  const auto decoded = [&](unsigned chunk_seed) {
    const auto source = decompressed(*entries_of({{"in", std::string(bytes)}}, chunk_seed)[0]);
    std::string text = drain(*source, 1 << 10);
    return std::pair(std::move(text), source->damage().empty());
  };
  try {
    const auto [text, is_sound] = decoded(0);
    const auto [chunked_text, chunked_is_sound] = decoded(1 + choice_by(bytes, 1000));
    require(is_sound == chunked_is_sound && (!is_sound || text == chunked_text),
            "the chunks change the result");
  } catch (const std::runtime_error&) {
    return;  // it is beyond a limit
  }
}

void read_members(InputTree& tree, const EntryPtr& entry) {
  const EntryPtr opened = tree.unpacked(entry);
  if (!opened->is_folder()) drain(*open_content(*opened, Content::binary), 1 << 10);
  for (const EntryPtr& child : opened->children()) read_members(tree, child);
}

void read_archive(std::string_view bytes) {
  InputTree tree(entries_of({{"in", std::string(bytes)}}));
  try {
    read_members(tree, tree.at({"in"}));
  } catch (const std::runtime_error&) {
    return;  // it is beyond a limit
  }
}

}  // namespace

std::vector<Target> binary_targets() {
  Strings packed;
  for (const char* codec : {"bz2", "gz", "lz4", "lz4-java", "lzf", "snappy", "xz", "zst"})
    packed.push_back("tests/fixtures/codecs/short."s + codec);
  return {{"java", "plugins/ducc/java_stream", java_seeds, read_java},
          {"codecs", "core/input", stored_files(packed), decode},
          {"archives", "core/input",
           stored_files({"tests/fixtures/archives/small.tar", "tests/fixtures/archives/small.zip"}),
           read_archive}};
}

}  // namespace fuzz
