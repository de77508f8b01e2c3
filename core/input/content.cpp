#include "input/content.hpp"

#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/secrets.hpp"
#include "base/strings.hpp"
#include "base/unicode.hpp"
#include "input/codecs.hpp"

namespace analyzer {
namespace {

std::unique_ptr<PeekedSource> as_text(std::unique_ptr<PeekedSource> source, const Entry& file) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  // The mark of another encoding fails at once. Other invalid bytes pass, because plugins open a
  // file as text to see what it is; they are rejected if they reach a name or a cell.
  if (source->head().starts_with("\xff\xfe") || source->head().starts_with("\xfe\xff")) {
    throw std::runtime_error(
        fmt::format("{}: byte 0: {}", display_path(file.path()), must_be_utf8));
  }
  if (source->head().starts_with(byte_order_mark)) source->drop(byte_order_mark.size());
  return source;
}

std::string describe_folder(const Entry& folder) {
  constexpr std::size_t most_names = 5;
  const std::string_view kind = folder.address().members.empty() ? "folder" : "archive";
  Strings names;
  const auto children = folder.children();
  for (const EntryPtr& child : children) {
    if (names.size() < most_names) names.push_back(child->name() + (child->is_folder() ? "/" : ""));
  }
  if (names.empty()) return fmt::format("an empty {}", kind);
  if (names.front().starts_with('.')) names.front() += " (passed over for its dot; name it)";
  const std::size_t more = children.size() - names.size();
  return fmt::format("{} {} that holds {}{}", kind == "folder" ? "a" : "an", kind, join(names),
                     more > 0 ? fmt::format(" and {} more", more) : "");
}

}  // namespace

SourcePtr open_content(const Entry& file, Content content, unsigned threads,
                       std::atomic<std::uint64_t>* progress) {
  SourcePtr stored = file.open();
  if (progress) {
    stored = std::make_unique<CountedSource>(std::move(stored),
                                             [progress](std::size_t bytes) { *progress += bytes; });
  }
  auto source = decompressed(file, std::move(stored), threads);
  return content == Content::text ? as_text(std::move(source), file) : std::move(source);
}

std::string describe_content(const Entry& entry) {
  constexpr std::size_t shown_text_bytes = 40;
  constexpr std::size_t shown_binary_bytes = 8;
  if (entry.is_folder()) return describe_folder(entry);
  const auto source = decompressed(entry);
  if (const std::string damage = source->damage(); !damage.empty()) {
    throw std::runtime_error(display_path(entry.path()) + ": " + damage);
  }
  const std::string head(source->head());
  if (head.empty()) return "an empty file";
  if (head.starts_with(R"({"fleet_version")"))
    return "the lines of a fleet, for `analyzer fleet merge`";
  if (head.starts_with("SQLite format 3")) return "an SQLite database";
  if (head.find('\0') == std::string_view::npos) {
    return fmt::format("text that begins with '{}'",
                       printable(masked(head).substr(0, shown_text_bytes)));
  }
  const std::string start = head.substr(0, shown_binary_bytes);
  const std::vector<unsigned char> bytes(start.begin(), start.end());
  return fmt::format("binary data that begins with {:02x} (if it is text, {})",
                     fmt::join(bytes, " "), must_be_utf8);
}

}  // namespace analyzer
