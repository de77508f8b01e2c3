#include "spark/tuning/changes.hpp"

#include <limits>

namespace spark {
namespace {

// Returns a figure that is greater for a safer value.
double safety_of(const Setting& setting, double value) {
  // A broadcast that failed outweighs any that would save time.
  if (setting.name == conf::broadcast_threshold.name && value < 0)
    return std::numeric_limits<double>::max();
  return setting.safer == Safer::higher ? value : -value;
}

}  // namespace

// A limit that was not set before, such as that on cores, is a cut too.
bool is_cut(const Setting& setting, const Suggestion& each) {
  const auto current = setting.read_plain(each.current), value = setting.read_plain(each.suggested);
  if (!current) return setting.name == conf::total_cores.name;
  return value && *current >= 0 && safety_of(setting, *value) < safety_of(setting, *current);
}

Changes::Changes(const Configuration& config, const Suggestions& suggestions) : config_(config) {
  for (const Suggestion& each : suggestions) {
    if (each.suggested.empty() && each.setting.starts_with("spark.") && !find(each.setting))
      all_.push_back(each);
    const Setting* setting = setting_named(each.setting);
    const auto value = setting ? setting->read_plain(each.suggested) : std::nullopt;
    if (!value || each.suggested == each.current) continue;
    // A run that asks for no cut may have had more data.
    if (is_cut(*setting, each) && each.dissenting_runs > 0) continue;
    if (!has(*setting) || safety_of(*setting, *value) > safety_of(*setting, new_value(*setting)))
      replace(each);
  }
}

const Suggestion* Changes::find(std::string_view name) const {
  const auto found = std::ranges::find(all_, name, &Suggestion::setting);
  return found == all_.end() ? nullptr : &*found;
}

bool Changes::has(const Setting& each) const {
  const Suggestion* found = find(each.name);
  return found && !found->suggested.empty();
}

double Changes::new_value(const Setting& each) const {
  return has(each) ? each.read_plain(find(each.name)->suggested).value_or(0) : config_.value(each);
}

bool Changes::has_cut(const Setting& each) const {
  return has(each) && is_cut(each, *find(each.name));
}

std::string Changes::reason_of(const Setting& each) const { return find(each.name)->reason; }

void Changes::set(const Setting& each, double value, std::string reason) {
  replace(config_.change(each, value, std::move(reason)));
}

void Changes::drop(const Setting& each) {
  std::erase_if(all_, [&](const Suggestion& old) { return old.setting == each.name; });
}

void Changes::add_to_reason(const Setting& each, std::string_view sentence) {
  std::ranges::find(all_, each.name, &Suggestion::setting)->reason.append(" ").append(sentence);
}

void Changes::remark(std::string_view name, std::string reason) {
  const Setting* known = setting_named(name);
  std::string current =
      known ? config_.change(*known, 0).current : std::string(config_.setting(name));
  replace(
      {.setting = std::string(name), .current = std::move(current), .reason = std::move(reason)});
}

void Changes::replace(Suggestion suggestion) {
  const auto old = std::ranges::find(all_, suggestion.setting, &Suggestion::setting);
  if (old == all_.end()) return all_.push_back(std::move(suggestion));
  if (suggestion.samples == 0) suggestion.samples = old->samples;
  *old = std::move(suggestion);
}

}  // namespace spark
