#include "hccl/layout.hpp"

#include <utility>

#include <analyzer/json.hpp>

namespace hccl {
namespace {

namespace json = analyzer::json;

sdk::Error no_records(const sdk::Entry& file, const json::Ending& ending, bool lists_groups) {
  if (lists_groups) {
    return file.error("it only lists the groups; give its folder, or cluster_communication.json");
  }
  switch (ending.state) {
    case json::Ending::empty:
    case json::Ending::invalid:
      return file.error(ending.cause, ending.place);
    case json::Ending::truncated:
      return file.error("the JSON is truncated before any HCCL record is whole", ending.place);
    default:
      return file.error("it holds no HCCL communication records");
  }
}

}  // namespace

DetectedLayout recognise(const sdk::Entry& file, std::uint64_t most_bytes) {
  json::Node root;
  json::Reader reader(root);
  std::optional<Layout> found;
  std::optional<bool> is_merged;
  bool lists_groups = false;
  bool has_known_keys = true;
  root.on_key([&](std::string_view key) {
    is_merged.reset();
    if (key.starts_with('(') || key == "p2p") is_merged = true;
    if (key.starts_with("step")) is_merged = false;
    has_known_keys = has_known_keys && is_merged.has_value();
    lists_groups = lists_groups || key == "collective";
  });
  const auto set_layout = [&](bool is_matrix) {
    if (!is_merged) return;
    found = {*is_merged, is_matrix};
    reader.stop();
  };
  json::Node& op = root.other_members().other_members().other_members();
  json::Node& member = op.other_members();
  for (json::Node* record : {&op, &member}) {
    (*record)[timing_key].on_end([&] { set_layout(false); });
    (*record)[transports_key].other_members().on_end([&] { set_layout(false); });
  }
  bool is_link = false;
  for (const char* key : {"Transport Type", "Transit Size(MB)"}) {
    member[key].on_value([&](const json::Value&) { is_link = true; });
  }
  member.on_end([&] {
    if (std::exchange(is_link, false)) set_layout(true);
  });

  try {
    const json::Ending ending = reader.allow_non_finite().limit(most_bytes).read(file.open_text());
    if (found) return {found};
    return {.problem = no_records(file, ending, lists_groups),
            .has_no_records = has_known_keys && ending.state == json::Ending::complete};
  } catch (const sdk::Error& unreadable) {
    return {.problem = unreadable};
  }
}

std::string head_of(const sdk::Entry& file) try {
  return file.open_text().read_up_to(512);
} catch (const sdk::Error&) {
  return "";  // recognise() reports the error
}

}  // namespace hccl
