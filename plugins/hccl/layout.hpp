// Detects which of the four layouts a communication file has, from its content:
//
//   merged    { rank set: { step: { operator: { rank: RECORD } } } }
//   per rank  { step: { "collective" or "p2p": { operator: RECORD } } }
//
// A matrix has { "a-b": LINK } in place of { rank: RECORD } or RECORD.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include <analyzer/sdk.hpp>

namespace hccl {

namespace sdk = analyzer::sdk;

constexpr std::string_view timing_key = "Communication Time Info";
constexpr std::string_view transports_key = "Communication Bandwidth Info";

// A text file holds one of these, and a database may hold them all.
enum class Content { records, matrix, steps };
constexpr std::array all_contents{Content::records, Content::matrix, Content::steps};

struct Layout {
  bool is_merged;
  bool is_matrix;

  bool operator==(const Layout&) const = default;
};

// The result of looking at the start of a file.
struct DetectedLayout {
  std::optional<Layout> layout;       // the layout of the first complete record
  std::optional<sdk::Error> problem;  // if there is no layout, why the file is unusable
  bool has_no_records = false;        // the file is valid, but holds no records
};

DetectedLayout recognise(const sdk::Entry& file, std::uint64_t most_bytes = 64 << 20);

// Returns enough of a file's start to tell JSON, CSV and SQLite apart, or "" if it is unreadable.
std::string head_of(const sdk::Entry& file);

}  // namespace hccl
