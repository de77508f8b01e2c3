#include "spark/model/stage_labels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "spark/text.hpp"

namespace spark {
namespace {

using Activities = std::vector<std::string>;

void add_once(Activities& known, const NodeKind& kind, std::string_view source) {
  std::string activity(kind.activity);
  if (!source.empty()) activity.append(" ").append(short_name_of(source));
  if (!activity.empty() && !is_one_of(activity, known)) known.push_back(std::move(activity));
}

// The plan has no record of a stage that failed immediately or that a later plan replaced. The
// stage's RDDs still name the nodes that were not fused by code generation.
Activities activities_of_rdds(const StageInfo& stage) {
  Activities activities;
  for (const bool scans : {true, false}) {
    for (const std::string& name : stage.operators) {
      const PlanElement node{.name = name};
      const NodeKind kind = kind_of(node);
      if ((kind.role == "scan") == scans)
        add_once(activities, kind, scans ? source_of_scan(node, {}) : "");
    }
  }
  return activities;
}

// Nearly every stage shuffles and filters, and a sort usually only prepares for the next step.
void drop_minor(Activities& activities) {
  for (const std::string_view minor : {"shuffle", "filter", "limit"}) {
    if (activities.size() > 1) std::erase(activities, minor);
  }
  const auto needs_order = [](std::string_view each) {
    return each == "join" || each == "window" || each.starts_with("write");
  };
  if (std::ranges::any_of(activities, needs_order)) std::erase(activities, "sort");
}

}  // namespace

void StageLabels::add(Id stage, const NodeKind& kind, std::string_view source) {
  add_once(activities_[stage], kind, source);
}

std::string StageLabels::scans_of(Id stage) const {
  const auto known = activities_.find(stage);
  if (known == activities_.end()) return "";
  Activities scans = known->second;
  std::erase_if(scans, [](const std::string& each) { return !each.starts_with("scan "); });
  std::ranges::sort(scans);
  return label_of(fmt::format("{}", fmt::join(scans, ", ")));
}

std::string StageLabels::of(const StageInfo& stage, bool is_in_query) const {
  const auto known = activities_.find(stage.id.stage);
  Activities activities;
  if (known != activities_.end()) {
    activities = known->second;
  } else if (is_in_query) {
    activities = activities_of_rdds(stage);
  }
  drop_minor(activities);
  // Without a plan, only the call site in the program says what the stage does.
  return label_of(activities.empty() ? stage.name : fmt::format("{}", fmt::join(activities, ", ")));
}

}  // namespace spark
