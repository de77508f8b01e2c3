#include "input/served_entry.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <mutex>

#include <analyzer/sdk/text.hpp>
#include <fmt/format.h>

#include "base/environment.hpp"
#include "base/errors.hpp"
#include "base/strings.hpp"

namespace analyzer {
namespace {

// Its value is "PORT:SECRET", and the server listens on loopback.
constexpr const char* server_variable = "ANALYZER_FILE_SERVER";
// Requests start small, since a probe reads little, and grow so that a parse needs few round trips.
constexpr std::size_t first_block_bytes = 128 << 10;
constexpr std::size_t largest_block_bytes = 4 << 20;

using Reply = std::shared_ptr<const std::string>;

class Connection {
 public:
  // Only worker processes read files, so the connection is never shared across a fork.
  static Connection& get() {
    static Connection connection;
    return connection;
  }

  // Returns null if there is no such file.
  Reply send_request(std::string_view verb, const std::string& path, std::uint64_t offset = 0,
                     std::size_t length = 0) {
    const std::string request =
        fmt::format("{} {} {} {}\n{}", verb, offset, length, path.size(), path);
    const std::lock_guard lock(mutex_);
    const auto known = std::ranges::find(recent_, request, &Exchange::first);
    if (known != recent_.end()) return known->second;
    socket_.write(request);
    Reply reply = receive(path, length);
    // Cache these, since every plugin lists the same folder and reads the same file's start.
    if (offset == 0) recent_.emplace_front(request, reply);
    if (recent_.size() > max_cached_replies) recent_.pop_back();
    return reply;
  }

 private:
  using Exchange = std::pair<std::string, Reply>;
  static constexpr std::size_t max_cached_replies = 64;

  Connection() : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "the file server") {
    Strings fields = split(environment(server_variable), ':');
    fields.resize(2);
    const auto port = static_cast<std::uint16_t>(sdk::whole_number(fields[0]).value_or(0));
    sockaddr_in address{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (::connect(socket_.number(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
      const int cause = errno;
      throw std::runtime_error(
          fmt::format("${}: port {}: {}", server_variable, port, std::strerror(cause)));
    }
    socket_.write(fields[1]);
  }

  void append_exactly(std::size_t count, std::string& bytes) {
    bytes.resize(bytes.size() + count);
    for (auto rest = std::span(bytes).last(count); !rest.empty();) {
      const std::size_t taken = socket_.read_some(rest);
      if (taken == 0) throw std::runtime_error("the file server has gone");
      rest = rest.subspan(taken);
    }
  }

  // Joins the parts of one reply.
  Reply receive(const std::string& path, std::size_t expected_bytes) {
    constexpr std::size_t length_digits = 15;
    std::string body;
    body.reserve(expected_bytes);
    while (true) {
      std::string head;
      append_exactly(1 + length_digits, head);
      if (head[0] == '!') body = path + ": ";
      append_exactly(std::stoull(head.substr(1)), body);
      if (head[0] == '!') throw std::runtime_error(body);
      if (head[0] == '-') return nullptr;
      if (head[0] == '+') return std::make_shared<const std::string>(std::move(body));
    }
  }

  FileDescriptor socket_;
  std::mutex mutex_;
  std::deque<Exchange> recent_;
};

template <class Pointer>
Pointer require_found(Pointer found, const std::string& path) {
  if (!found) throw std::system_error(ENOENT, std::generic_category(), path);
  return found;
}

class ServedSource : public Source {
 public:
  ServedSource(std::string path, std::uint64_t size) : path_(std::move(path)), size_(size) {}

  std::size_t read(std::span<char> buffer) override {
    if (rest_.empty() && fetched_ < size_) {
      block_ = fetch(fetched_, std::clamp(4 * fetched_, first_block_bytes, largest_block_bytes));
      rest_ = *block_;
      fetched_ += rest_.size();
    }
    const std::size_t count = rest_.copy(buffer.data(), buffer.size());
    rest_.remove_prefix(count);
    return count;
  }

  std::optional<std::uint64_t> seekable_bytes() const override { return size_; }

  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const override {
    return offset < size_ ? fetch(offset, buffer.size())->copy(buffer.data(), buffer.size()) : 0;
  }

 private:
  Reply fetch(std::uint64_t offset, std::size_t length) const {
    return require_found(
        Connection::get().send_request("read", path_, offset, std::min(length, size_ - offset)),
        path_);
  }

  std::string path_;
  std::uint64_t size_;
  std::uint64_t fetched_ = 0;
  Reply block_;
  std::string_view rest_;  // the unread part of block_
};

EntryPtr served_if_exists(const std::string& path);

class ServedEntry : public Entry {
 public:
  // Parsed from "BYTES/MILLISECONDS/NAME". A folder has -1 bytes, and a zero byte ends the name.
  struct Status {
    explicit Status(std::string_view text) {
      Strings fields = split(text.substr(0, text.find('\0')), '/');
      fields.resize(3);
      bytes = sdk::whole_number(fields[0]).value_or(0);
      modified_ms = sdk::whole_number(fields[1]).value_or(0);
      name = fields[2];
    }

    std::int64_t bytes, modified_ms;
    std::string name;
  };

  ServedEntry(std::string path, const Status& status)
      : Entry(status.name, std::move(path), status.bytes < 0),
        bytes_(status.bytes),
        modified_ms_(status.modified_ms) {}

  std::optional<std::int64_t> stored_bytes() const override {
    return is_folder() ? std::nullopt : std::optional(bytes_);
  }

  std::optional<std::int64_t> modified_ns() const override {
    return nanoseconds_since_1970(modified_ms_ / 1000, modified_ms_ % 1000 * 1'000'000);
  }

  EntryPtr parent() const override {
    if (name().empty()) return nullptr;
    const std::string above = path().substr(0, path().rfind('/') + 1);
    // A root keeps its slash.
    const bool is_root = above == "/" || above.ends_with("//") || above.ends_with(":/");
    return served_if_exists(is_root ? above : above.substr(0, above.size() - 1));
  }

  EntryPtr child(const std::string& name) const override {
    return is_folder() ? served_if_exists(path_below(path(), name)) : nullptr;
  }

  std::vector<EntryPtr> children() const override {
    std::vector<EntryPtr> found;
    if (!is_folder()) return found;
    const Reply listing = require_found(Connection::get().send_request("list", path()), path());
    for (const std::string_view text : sdk::split(*listing, '\0')) {
      if (text.empty()) continue;
      const Status status(text);
      found.push_back(std::make_shared<ServedEntry>(path_below(path(), status.name), status));
    }
    std::ranges::sort(found, {}, &Entry::name);
    return found;
  }

  SourcePtr open() const override {
    if (is_folder()) throw std::system_error(EISDIR, std::generic_category(), path());
    return std::make_unique<ServedSource>(path(), bytes_);
  }

 private:
  std::int64_t bytes_, modified_ms_;
};

EntryPtr served_if_exists(const std::string& path) {
  const Reply status = Connection::get().send_request("stat", path);
  return status ? std::make_shared<ServedEntry>(path, ServedEntry::Status(*status)) : nullptr;
}

}  // namespace

bool files_are_served() {
  static const bool served = !environment(server_variable).empty();
  return served;
}

EntryPtr served_entry(const std::string& path) {
  return require_found(served_if_exists(path), path);
}

}  // namespace analyzer
