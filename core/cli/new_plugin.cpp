// The command `analyzer plugins new`, which drafts a mapping or copies the C++ template.
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/unicode.hpp"
#include "cli/commands.hpp"
#include "draft/draft.hpp"
#include "input/content.hpp"
#include "input/pipe_entry.hpp"
#include "input/tree.hpp"
#include "plugin/search_path.hpp"

namespace analyzer {
namespace {

// The installed template is a working plugin with this name. The copy gets the new name.
constexpr const char* template_name = "myformat";

void copy_template(const std::filesystem::path& from, const std::filesystem::path& to,
                   const std::string& name) {
  std::filesystem::create_directory(to);
  for (const auto& entry : std::filesystem::directory_iterator(from)) {
    const std::filesystem::path target = to / entry.path().filename();
    if (entry.is_directory()) {
      copy_template(entry, target, name);
    } else {
      write_file(target, boost::replace_all_copy(read_file(entry.path()), template_name, name));
    }
  }
}

ExitCode new_cpp_plugin(const std::string& name) {
  const std::filesystem::path source = data_folder() / "template";
  if (!is_directory(source)) throw std::runtime_error("the installation lacks " + source.string());
  copy_template(source, name, name);
  return print(
      fmt::format("Wrote {0}/, a working plugin. Build it and try it:\n\n"
                  "  cmake -S {0} -B {0}/build -DCMAKE_PREFIX_PATH='{1}'\n"
                  "  cmake --build {0}/build\n"
                  "  analyzer --plugin-dir {0}/build {0}/sample\n\n"
                  "Then make {0}/plugin.cpp read your format; {0}/README.md says how.\n",
                  name, install_prefix().string()));
}

// Returns the sample itself, or the first file in a folder or archive that has rows.
std::optional<TableSample> first_sample_in(InputTree& tree, const EntryPtr& stored, int depth = 0) {
  constexpr int deepest = 8;
  const EntryPtr entry = tree.unpacked(stored);
  if (!entry->is_folder()) return read_table_sample(*entry);
  for (const EntryPtr& child : depth < deepest ? entry->children() : std::vector<EntryPtr>()) {
    if (child->name().starts_with('.')) continue;
    if (auto sample = first_sample_in(tree, child, depth + 1)) return sample;
  }
  return std::nullopt;
}

ExitCode new_mapping(const Context& context, const std::string& name, const std::string& path) {
  InputTree tree;
  const EntryPtr entry = is_pipe(path) ? pipe_entry(path, [](std::uint64_t) {}) : tree.at({path});
  const std::optional<TableSample> sample = first_sample_in(tree, entry);
  context.progress.clear();
  if (!sample) {
    throw std::runtime_error(fmt::format(
        "{}: it is neither a table with a heading and rows nor a list of JSON objects; it is {}. "
        "For other logs, write a mapping with format = \"lines\"",
        display_path(path), describe_content(*entry)));
  }
  const Draft draft = draft_mapping(name, *sample);
  if (valid_utf8_length(draft.mapping) < draft.mapping.size())
    throw std::runtime_error(
        fmt::format("{}: in its heading, {}", display_path(path), must_be_utf8));
  std::filesystem::create_directory(name);
  write_file(fmt::format("{0}/{0}.toml", name), draft.mapping);
  return print(
      fmt::format("Wrote {0}/{0}.toml. It takes these fields from these columns:\n\n{1}\n"
                  "Try it, and correct any wrong guess:\n\n  analyzer --plugin-dir {0} {2}\n",
                  name, draft.guesses, shell_word(path)));
}

}  // namespace

ExitCode new_plugin(const Context& context) {
  if (context.operands.size() != 1) throw context.command.usage_error();
  const std::string& name = context.operands[0];
  if (!is_plain_name(name)) {
    throw UsageError("the plugin name '" + name + "' is not made of letters, digits, '_' and '-'");
  }
  const std::filesystem::path folder = name;
  if (exists(folder) && !(is_directory(folder) && is_empty(folder))) {
    throw std::runtime_error(name + " exists already; choose another name, or another folder");
  }
  const auto sample = context.line.host_options.find("from");
  return sample == context.line.host_options.end() ? new_cpp_plugin(name)
                                                   : new_mapping(context, name, sample->second);
}

}  // namespace analyzer
