#include "tuning/merge.hpp"

#include <charconv>
#include <cmath>
#include <map>

#include "base/strings.hpp"

namespace analyzer {
namespace {

bool is_decrease(const Suggestion& each) {
  const auto suggested = number_in(each.suggested);
  return suggested && suggested < number_in(each.current);
}

}  // namespace

std::optional<double> number_in(const std::string& value) {
  double number = 0;
  const char* last = value.data() + value.size();
  const auto [end, error] = std::from_chars(value.data(), last, number);
  const bool is_number = error == std::errc() && end == last && std::isfinite(number);
  return is_number ? std::optional(number) : std::nullopt;
}

bool point_the_same_way(const Suggestion& a, const Suggestion& b) {
  if (!number_in(a.suggested) || !number_in(b.suggested)) return a.suggested == b.suggested;
  return is_decrease(a) == is_decrease(b);
}

Suggestions pool_runs(const std::vector<Suggestions>& of_each_run) {
  std::map<SettingKey, std::set<const Suggestions*>> supporters;
  Suggestions all;
  for (const Suggestions& of_run : of_each_run) {
    for (const Suggestion& each : of_run)
      supporters[key_of(all.emplace_back(each))].insert(&of_run);
  }
  for (Suggestion& each : all)
    each.dissenting_runs = std::ssize(of_each_run) - std::ssize(supporters[key_of(each)]);
  return all;
}

Suggestions merge_cautiously(const Suggestions& suggestions) {
  Suggestions merged;
  std::map<SettingKey, std::size_t> places;
  for (const Suggestion& each : suggestions) {
    if (is_decrease(each) && each.dissenting_runs > 0) continue;
    const auto [place, is_new] = places.try_emplace(key_of(each), merged.size());
    if (is_new) {
      merged.push_back(each);
    } else if (number_in(each.suggested) > number_in(merged[place->second].suggested)) {
      merged[place->second] = each;
    }
  }
  return merged;
}

}  // namespace analyzer
