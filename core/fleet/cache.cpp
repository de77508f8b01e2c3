#include "fleet/cache.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

#include <filesystem>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/interrupt.hpp"
#include "fleet/summary.hpp"

namespace analyzer::fleet {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view cache_mark = "analyzer fleet cache\n";

struct Frame {
  std::uint64_t bytes = 0;
  std::uint64_t checksum = 0;
};

std::string bytes_of(const FileDescriptor& file, std::uint64_t offset, std::size_t count) {
  std::string bytes(count, 0);
  bytes.resize(file.read_at(offset, bytes));
  return bytes;
}

// The first item with its frame, or empty if that is cut off or damaged.
std::string_view framed_item(std::string_view rest) {
  Frame frame;
  if (rest.size() < sizeof frame) return {};
  std::memcpy(&frame, rest.data(), sizeof frame);
  const std::string_view body = rest.substr(sizeof frame, frame.bytes);
  const bool is_whole =
      body.size() == frame.bytes && XXH3_64bits(body.data(), body.size()) == frame.checksum;
  return is_whole ? rest.substr(0, sizeof frame + body.size()) : std::string_view();
}

}  // namespace

Cache::Cache(const std::string& path, const Strings& programs, const Strings& settings,
             unsigned threads)
    : path_(path) {
  stamps_.emplace(threads);
  Strings all = settings;
  for (const std::string& each : programs) {
    all.push_back(fmt::format("{} {}", each, stamps_->of(each)));
  }
  header_ = fmt::format("{}{}\n", cache_mark, id_of(all));
  attempt([&] {
    open_alone();
    load();
  });
}

void Cache::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const UsageError&) {
    throw;
  } catch (const std::runtime_error& error) {
    notes_.push_back(fmt::format("{}; the pass goes on without the cache", error.what()));
    file_ = {};
  }
}

void Cache::open_alone() {
  std::error_code ignored;
  if (fs::exists(path_, ignored) && !fs::is_regular_file(path_, ignored)) {
    throw UsageError("--cache: " + path_ + " is no file");
  }
  file_ = {::open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666),
           "the cache " + path_};
  if (!cache_mark.starts_with(bytes_of(file_, 0, cache_mark.size()))) {
    throw UsageError("--cache: " + path_ + " is no cache of a fleet, and will not be replaced");
  }
  // Unlike that of flock(), this lock is not shared with workers that outlive a killed pass.
  if (::lockf(file_.number(), F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES)) {
    throw std::runtime_error("the cache " + path_ + " is in use by another pass");
  }
}

void Cache::load() {
  const std::size_t size = fs::file_size(path_);
  std::size_t sound = 0;
  if (bytes_of(file_, 0, header_.size()) == header_) {
    old_ = Blob(bytes_of(file_, 0, size));
    std::string_view rest = old_.bytes().substr(header_.size());
    for (Kept kept; !(kept.bytes = framed_item(rest)).empty();
         rest.remove_prefix(kept.bytes.size())) {
      items_[unpack<std::string>(old_.slice(kept.bytes.substr(sizeof(Frame))))] = kept;
    }
    sound = old_.bytes().size() - rest.size();
    old_ = old_.slice(old_.bytes().substr(0, sound));
    if (sound < size) {
      notes_.push_back(fmt::format(
          "{}: byte {}: the cache is cut off or damaged here; what followed is read again", path_,
          sound));
    }
  } else if (size > header_.size()) {
    notes_.push_back(
        path_ + ": the program, its plugins or their options have changed, so all is read again");
  }
  if (sound < size && ::ftruncate(file_.number(), static_cast<off_t>(sound)) != 0)
    throw errno_error("the cache " + path_);
  if (sound == 0) file_.write(header_);
}

Cache::Item Cache::item_in(const Kept& kept) const {
  return unpack<Item>(old_.slice(kept.bytes.substr(sizeof(Frame))));
}

std::uint64_t Cache::stamp_of(const Strings& paths) {
  std::uint64_t stamp = 0;
  for (const std::string& path : paths) {
    const std::uint64_t more = stamps_->of(path);
    stamp = XXH3_64bits_withSeed(&more, sizeof more, stamp);
  }
  return stamp;
}

std::optional<Blob> Cache::find(const std::string& key, const Strings& paths) {
  if (!file_) return std::nullopt;
  if (const auto kept = items_.find(key); kept != items_.end()) {
    const Item item = item_in(kept->second);
    kept->second.is_used = item.stamp == stamp_of(item.paths);
    if (kept->second.is_used) return item.answer;
    items_.erase(kept);
  }
  stamp_of(paths);
  return std::nullopt;
}

bool Cache::is_at(const std::string& path) const {
  std::error_code ignored;
  return !path_.empty() && path.ends_with(fs::path(path_).filename().string()) &&
         fs::equivalent(path, path_, ignored);
}

void Cache::keep(const std::string& key, const Strings& paths, const Blob& answer) {
  if (!file_) return;
  const std::string body(
      pack(Item{key, paths, stamp_of(paths), answer.without_file()}).bytes.bytes());
  const Frame frame{body.size(), XXH3_64bits(body.data(), body.size())};
  attempt([&] {
    file_.write(std::string(reinterpret_cast<const char*>(&frame), sizeof frame) + body);
  });
}

void Cache::tidy() {
  if (!file_ || old_.bytes().empty()) return;
  std::vector<std::string_view> alive{header_};
  std::size_t alive_bytes = header_.size();
  for (const auto& [key, kept] : items_) {
    // It may be of a folder that another pass asks about.
    std::error_code ignored;
    if (!kept.is_used && !fs::exists(item_in(kept).paths.front(), ignored)) continue;
    alive.push_back(kept.bytes);
    alive_bytes += kept.bytes.size();
  }
  if (alive_bytes <= old_.bytes().size() / 4 * 3) attempt([&] { rewrite(alive); });
}

void Cache::rewrite(const std::vector<std::string_view>& alive) {
  const fs::path target = fs::canonical(path_);
  const std::string fresh = target.parent_path() / ("." + target.filename().string() + ".new");
  const UnfinishedFile unless_renamed(fresh);
  FileDescriptor out(
      ::open(fresh.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600), fresh);
  fs::permissions(fresh, fs::status(target).permissions());
  for (const std::string_view bytes : alive) out.write(bytes);
  out.write(bytes_of(file_, old_.bytes().size(), fs::file_size(target) - old_.bytes().size()));
  out.close();
  fs::rename(fresh, target);
}

}  // namespace analyzer::fleet
