// analyzer plugins new: a copy of the installed template, under the user's name.
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "cli/context.hpp"
#include "plugin/search_path.hpp"

namespace analyzer {
namespace {

// The template is a working plugin of this name.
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

}  // namespace

ExitCode new_plugin_command(const std::string& name) {
  namespace fs = std::filesystem;
  if (!is_plain_name(name)) {
    throw UsageError("the plugin name '" + name + "' is not made of letters, digits, '_' and '-'");
  }
  const fs::path source = data_folder() / "template";
  if (!fs::is_directory(source)) {
    throw std::runtime_error("the installation lacks " + source.string());
  }
  if (fs::exists(name) && !(fs::is_directory(name) && fs::is_empty(name))) {
    throw std::runtime_error(name + " exists already; choose another name, or another folder");
  }
  copy_template(source, name, name);
  return print(
      fmt::format("Wrote {0}/, a working plugin. Build it and try it:\n\n"
                  "  cmake -S {0} -B {0}/build -DCMAKE_PREFIX_PATH='{1}'\n"
                  "  cmake --build {0}/build\n"
                  "  analyzer --plugin-dir {0}/build {0}/sample\n\n"
                  "Then make {0}/plugin.cpp read your format; {0}/README.md says how.\n",
                  name, install_prefix().string()));
}

}  // namespace analyzer
