// A stream filter that replaces each backslash that does not begin a JSON escape with '/'. PyTorch
// has written Windows paths unescaped, which would make the JSON invalid.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>

#include <analyzer/sdk.hpp>

namespace analyzer::trace {

class EscapeFixer {
 public:
  explicit EscapeFixer(sdk::Stream stream) : stream_(std::move(stream)) {}

  // Behaves like Stream::read().
  std::size_t read(std::span<char> buffer) {
    if (fixed_.empty() && buffer.size() > longest_escape) return read_fixed(buffer);
    if (fixed_.empty()) {
      fixed_.resize(2 * longest_escape);
      fixed_.resize(read_fixed(fixed_));
    }
    const std::size_t count = fixed_.copy(buffer.data(), buffer.size());
    fixed_.erase(0, count);
    return count;
  }

  // Returns the offset of the first replaced backslash, or nullopt if there was none.
  std::optional<std::int64_t> first_offset() const { return first_offset_; }

 private:
  static constexpr std::size_t longest_escape = 6;

  // The buffer must be longer than the longest escape.
  std::size_t read_fixed(std::span<char> buffer) {
    for (bool last = false; !last;) {
      const std::size_t held = incomplete_.copy(buffer.data(), buffer.size());
      const std::size_t count = stream_.read(buffer.subspan(held));
      last = count == 0;
      const std::size_t settled = last ? held : fix(buffer.first(held + count));
      incomplete_.assign(buffer.data() + settled, held + count - settled);
      offset_ += static_cast<std::int64_t>(settled);
      if (settled > 0) return settled;
    }
    return 0;
  }

  // Returns how many bytes are final. An incomplete escape at the end must wait for more input.
  std::size_t fix(std::span<char> bytes) {
    const std::string_view text(bytes.data(), bytes.size());
    for (auto at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
      const std::string_view escape = text.substr(at, longest_escape);
      if (escape.size() < 2 || (escape[1] == 'u' && escape.size() < longest_escape)) return at;
      const auto is_hex = [](unsigned char each) { return std::isxdigit(each) != 0; };
      const bool valid = escape[1] == 'u' ? std::all_of(escape.begin() + 2, escape.end(), is_hex)
                                          : sdk::contains("\"\\/bfnrt", escape.substr(1, 1));
      if (valid) continue;
      bytes[at] = '/';
      if (!first_offset_) first_offset_ = offset_ + static_cast<std::int64_t>(at);
    }
    return text.size();
  }

  sdk::Stream stream_;
  std::string incomplete_;  // an incomplete escape from the end of the last read
  std::string fixed_;       // fixed bytes, for a caller whose buffer is shorter than an escape
  std::int64_t offset_ = 0;
  std::optional<std::int64_t> first_offset_;
};

}  // namespace analyzer::trace
