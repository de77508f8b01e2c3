#pragma once

#include <algorithm>
#include <cctype>
#include <string>

#include <analyzer/sdk.hpp>

namespace chrome {

// A stream in which each backslash that begins no JSON escape has become '/'. PyTorch has written
// Windows paths so, and without this the JSON would be invalid from there.
class MendedEscapes {
 public:
  explicit MendedEscapes(analyzer::sdk::Stream stream) : stream_(std::move(stream)) {}

  // As Stream::read().
  std::size_t read(std::span<char> buffer) {
    if (spare_.empty() && buffer.size() > longest_escape) return read_mended(buffer);
    if (spare_.empty()) {
      spare_.resize(2 * longest_escape);
      spare_.resize(read_mended(spare_));
    }
    const std::size_t count = spare_.copy(buffer.data(), buffer.size());
    spare_.erase(0, count);
    return count;
  }

  unsigned threads() const { return stream_.threads(); }

  // Where the first one was, if there was any.
  std::optional<std::int64_t> first_offset() const { return first_offset_; }

 private:
  static constexpr std::size_t longest_escape = 6;

  // The buffer holds more than an escape.
  std::size_t read_mended(std::span<char> buffer) {
    for (bool last = false; !last;) {
      const std::size_t held = held_.copy(buffer.data(), buffer.size());
      const std::size_t count = stream_.read(buffer.subspan(held));
      last = count == 0;
      const std::size_t settled = last ? held : mend(buffer.first(held + count));
      held_.assign(buffer.data() + settled, held + count - settled);
      offset_ += static_cast<std::int64_t>(settled);
      if (settled > 0) return settled;
    }
    return 0;
  }

  // Returns how much is settled: an escape at the end may have to wait for more.
  std::size_t mend(std::span<char> bytes) {
    const std::string_view text(bytes.data(), bytes.size());
    for (auto at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
      const std::string_view escape = text.substr(at, longest_escape);
      if (escape.size() < 2 || (escape[1] == 'u' && escape.size() < longest_escape)) return at;
      const auto is_hex = [](unsigned char each) { return std::isxdigit(each) != 0; };
      const bool valid = escape[1] == 'u'
                             ? std::all_of(escape.begin() + 2, escape.end(), is_hex)
                             : analyzer::sdk::contains("\"\\/bfnrt", escape.substr(1, 1));
      if (valid) continue;
      bytes[at] = '/';
      if (!first_offset_) first_offset_ = offset_ + static_cast<std::int64_t>(at);
    }
    return text.size();
  }

  analyzer::sdk::Stream stream_;
  std::string held_;   // the start of an escape
  std::string spare_;  // mended, for a buffer that is too small for one
  std::int64_t offset_ = 0;
  std::optional<std::int64_t> first_offset_;
};

}  // namespace chrome
