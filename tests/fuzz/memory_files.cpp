#include "fuzz/memory_files.hpp"

#include <random>
#include <set>

#include "base/strings.hpp"
#include "input/content.hpp"
#include "input/tree.hpp"
#include "support/streams.hpp"

namespace fuzz {
namespace {

using namespace analyzer;

constexpr std::string_view file_mark = "\n==> ";

struct Tree {
  Files files;
  std::map<std::string, std::set<std::string>> folders;
  unsigned chunk_seed;
};

class MemorySource : public Source {
 public:
  MemorySource(std::shared_ptr<const Tree> tree, const std::string& path)
      : tree_(std::move(tree)), rest_(tree_->files.at(path)), random_(tree_->chunk_seed) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t longest = std::size_t{1} << random_() % 12;
    const std::size_t most = tree_->chunk_seed == 0 ? buffer.size() : 1 + random_() % longest;
    const std::size_t count = rest_.copy(buffer.data(), std::min(most, buffer.size()));
    rest_.remove_prefix(count);
    return count;
  }

 private:
  std::shared_ptr<const Tree> tree_;
  std::string_view rest_;
  std::minstd_rand random_;
};

class MemoryEntry : public Entry {
 public:
  MemoryEntry(const std::shared_ptr<const Tree>& tree, const std::string& path)
      : Entry(path.substr(path.rfind('/') + 1), path, tree->folders.contains(path)), tree_(tree) {}

  std::optional<std::int64_t> stored_bytes() const override {
    return is_folder() ? std::nullopt : std::optional(std::ssize(tree_->files.at(path())));
  }
  EntryPtr parent() const override {
    return path() == "in" ? nullptr : at(path().substr(0, path().rfind('/')));
  }
  EntryPtr child(const std::string& name) const override { return at(path() + "/" + name); }
  std::vector<EntryPtr> children() const override {
    std::vector<EntryPtr> found;
    if (!is_folder()) return found;
    for (const std::string& name : tree_->folders.at(path())) found.push_back(child(name));
    return found;
  }
  SourcePtr open() const override {
    if (is_folder()) throw std::runtime_error(path() + ": it is a folder");
    return std::make_unique<MemorySource>(tree_, path());
  }

 private:
  EntryPtr at(const std::string& path) const {
    const bool exists = tree_->files.contains(path) || tree_->folders.contains(path);
    return exists ? std::make_shared<MemoryEntry>(tree_, path) : nullptr;
  }

  std::shared_ptr<const Tree> tree_;
};

void collect(const Entry& entry, const std::string& path, Files& files) {
  if (!entry.is_folder()) files[path] = drain(*open_content(entry, Content::binary));
  if (!entry.is_folder()) return;
  for (const EntryPtr& child : entry.children()) collect(*child, path + "/" + child->name(), files);
}

}  // namespace

Files files_at(const std::string& path) {
  InputTree tree;
  Files files;
  collect(*tree.unpacked(tree.at({path})), "in", files);
  return files;
}

std::string bundled(const Files& files) {
  if (files.contains("in")) return files.at("in");
  std::string bytes;
  for (const auto& [path, content] : files) {
    bytes.append(file_mark).append(path.substr(3)).append("\n").append(content);
  }
  return bytes;
}

Files unbundled(std::string_view bytes) {
  constexpr std::size_t longest_path = 255;
  if (!bytes.starts_with(file_mark)) return {{"in", std::string(bytes)}};
  Files files;
  while (!bytes.empty()) {
    bytes.remove_prefix(file_mark.size());
    const std::string_view file = bytes.substr(0, bytes.find(file_mark));
    const std::string_view line = file.substr(0, file.find('\n'));
    Strings parts = split(line.substr(0, longest_path), '/');
    parts.insert(parts.begin(), "in");
    files[join(parts, "/")] = file.substr(std::min(line.size() + 1, file.size()));
    bytes.remove_prefix(file.size());
  }
  return files;
}

std::vector<EntryPtr> entries_of(const Files& files, unsigned chunk_seed) {
  const auto tree = std::make_shared<Tree>(Tree{files, {}, chunk_seed});
  std::set<std::string> paths;
  for (const auto& [file, content] : files) {
    for (std::string path = file; paths.insert(path), path != "in";) {
      const std::size_t slash = path.rfind('/');
      tree->folders[path.substr(0, slash)].insert(path.substr(slash + 1));
      path.resize(slash);
    }
  }
  std::vector<EntryPtr> entries;
  for (const std::string& path : paths)
    entries.push_back(std::make_shared<MemoryEntry>(tree, path));
  return entries;
}

}  // namespace fuzz
