// The four layouts of a communication file, which are told apart by content:
//
//   merged    { rank set: { step: { operator: { rank: RECORD } } } }
//   per rank  { step: { "collective" or "p2p": { operator: RECORD } } }
//
// A matrix has { "a-b": LINK } in place of { rank: RECORD } or RECORD.
#pragma once

#include <optional>
#include <string_view>

#include <analyzer/sdk.hpp>

namespace hccl {

namespace sdk = analyzer::sdk;

constexpr std::string_view timing_key = "Communication Time Info";
constexpr std::string_view transports_key = "Communication Bandwidth Info";
constexpr std::string_view text_export_advice =
    "profile at Level1 or Level2 with text export (export_type=ExportType.Text)";

struct Layout {
  bool is_merged;
  bool is_matrix;

  bool operator==(const Layout&) const = default;
};

// What the start of a file shows.
struct Recognition {
  std::optional<Layout> layout;       // that of the first whole record
  std::optional<sdk::Error> problem;  // without one: what the file is instead
  bool is_idle = false;               // it is whole and in form, but holds no records
};

Recognition recognise(const sdk::Entry& file, std::uint64_t most_bytes = 64 << 20);

}  // namespace hccl
