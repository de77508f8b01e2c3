#include "input/change_detector.hpp"

#include <sys/stat.h>

#include <deque>
#include <filesystem>

#include "input/entry.hpp"

namespace analyzer {

ChangeDetector::Stamp ChangeDetector::stamp_of(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return {};
  return {status.st_ino, status.st_size,
          nanoseconds_since_1970(status.st_mtim.tv_sec, status.st_mtim.tv_nsec).value_or(0)};
}

void ChangeDetector::reset(const Strings& paths) {
  newest_first_.clear();
  stamps_.clear();
  add(paths);
}

bool ChangeDetector::add(const Strings& paths) {
  const std::size_t known = stamps_.size();
  for (const std::string& path : paths) {
    const auto [entry, is_new] = stamps_.try_emplace(path);
    if (!is_new) continue;
    entry->second = stamp_of(path);
    newest_first_.push_back(&*entry);
  }
  // A missing path counts as new, since it may be the file by which the job announces its end.
  std::ranges::sort(newest_first_, std::greater(), [](const Stamps::value_type* each) {
    return each->second == Stamp() ? INT64_MAX : each->second.modified_ns;
  });
  return stamps_.size() > known;
}

void ChangeDetector::accept_changes(const std::function<bool(const std::string&)>& passes) {
  for (auto& [path, stamp] : stamps_) {
    if (passes(path)) stamp = stamp_of(path);
  }
}

bool ChangeDetector::has_changed() {
  constexpr std::size_t paths_of_each_kind = 100;
  const auto differs = [](const Stamps::value_type* each) {
    return stamp_of(each->first) != each->second;
  };
  const std::span all(newest_first_);
  const auto recent = all.first(std::min(all.size(), paths_of_each_kind));
  if (std::ranges::any_of(recent, differs)) return true;
  const auto old = all.subspan(recent.size());
  for (std::size_t i = 0; i < std::min(old.size(), paths_of_each_kind); ++i) {
    if (differs(old[next_old_++ % old.size()])) return true;
  }
  return false;
}

bool ChangeDetector::has_vanished(const std::string& path) const {
  const auto known = stamps_.find(path);
  return known != stamps_.end() && known->second != Stamp() && stamp_of(path) == Stamp();
}

std::optional<std::int64_t> ChangeDetector::modified_ns(const std::string& path) const {
  std::optional<std::int64_t> latest_ns;
  const std::string folder = path_below(path, "");
  for (auto each = stamps_.lower_bound(path);
       each != stamps_.end() && each->first.starts_with(path); ++each) {
    const auto& [name, stamp] = *each;
    if (stamp != Stamp() && (name == path || name.starts_with(folder)))
      latest_ns = std::max(latest_ns.value_or(INT64_MIN), stamp.modified_ns);
  }
  return latest_ns;
}

Strings paths_below(const std::string& folder,
                    const std::function<bool(const std::string&)>& is_skipped) {
  namespace fs = std::filesystem;
  constexpr std::size_t most_paths = 10'000;
  Strings paths;
  for (std::deque<std::string> folders{folder}; !folders.empty(); folders.pop_front()) {
    if (is_skipped(folders.front())) continue;
    std::error_code error, ignored;
    for (fs::directory_iterator each(folders.front(), error), end; !error && each != end;
         each.increment(error)) {
      if (paths.size() == most_paths) return paths;
      const std::string name = each->path().filename();
      if (name.starts_with('.')) continue;
      paths.push_back(path_below(folders.front(), name));
      if (!each->is_symlink(ignored) && each->is_directory(ignored))
        folders.push_back(paths.back());
    }
  }
  return paths;
}

}  // namespace analyzer
