#include "check/work_folder.hpp"

#include <cstdlib>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "input/content.hpp"
#include "input/tree.hpp"

namespace analyzer {
namespace fs = std::filesystem;

WorkFolder::WorkFolder() {
  std::string pattern = fs::absolute(fs::temp_directory_path()) / "analyzer-check-XXXXXX";
  if (!::mkdtemp(pattern.data())) throw errno_error(pattern);
  path_ = pattern;
}

WorkFolder::~WorkFolder() {
  std::error_code ignored;
  if (!kept_) fs::remove_all(path_, ignored);
}

std::string WorkFolder::copy(const std::string& input) {
  const EntryPtr entry = InputTree().at({input});
  const fs::path target = path_ / entry->name();
  copy(entry, target);
  return target;
}

void WorkFolder::copy(const EntryPtr& stored, const fs::path& target) {
  const EntryPtr entry = InputTree().unpacked(stored);
  if (entry->is_folder()) {
    fs::create_directory(target);
    for (const EntryPtr& child : entry->children()) {
      // The sample may be the folder that holds this one.
      std::error_code ignored;
      if (!fs::equivalent(child->path(), path_, ignored)) copy(child, target / child->name());
    }
    return;
  }
  const SourcePtr source = open_content(*entry, Content::binary);
  std::string bytes;
  std::string buffer(64 << 10, 0);
  while (const std::size_t count = source->read(buffer)) bytes.append(buffer, 0, count);
  write_file(files_.emplace_back(target), bytes);
}

}  // namespace analyzer
