// Groups whose keys differ only in their last detail are candidates for each other. What is left
// over is tried again with one detail less. So a shifted line or one more step of the same name
// does not mislead, and a step whose plan has changed is still found. Then the same is done without
// random ids, and once more without the names of source files.
#include "compare/matching.hpp"

#include <map>

#include "compare/stable_keys.hpp"

namespace analyzer {
namespace {

using Candidates = std::vector<const Row*>;
using Partners = std::map<const Row*, const Row*>;  // each group's, on both sides

constexpr std::string_view detail_mark = " @";
constexpr std::size_t most_details = 4;
// Aligning takes time and memory for every possible pair.
constexpr std::size_t most_aligned_pairs = 1 << 20;

std::string_view key_of(const Row* group) { return group->text("key"); }

std::string_view without_ordinal(std::string_view key) {
  const std::size_t last = key.find_last_not_of("0123456789");
  const bool has_one = last != std::string_view::npos && last + 1 < key.size() && key[last] == '#';
  return has_one ? key.substr(0, last) : key;
}

std::string_view without_details(std::string_view key, std::size_t count) {
  for (key = without_ordinal(key); count > 0; --count) key = key.substr(0, key.rfind(detail_mark));
  return key;
}

void pair_up(const Row* base, const Row* now, Partners& partners) {
  partners[base] = now;
  partners[now] = base;
}

void pair_equal_keys(const Candidates& base, const Candidates& now, Partners& partners) {
  std::multimap<std::string_view, const Row*> waiting;
  for (const Row* each : base) {
    if (!partners.contains(each)) waiting.emplace(key_of(each), each);
  }
  for (const Row* each : now) {
    const auto first = waiting.lower_bound(key_of(each));
    if (partners.contains(each) || first == waiting.end() || first->first != key_of(each)) continue;
    pair_up(first->second, each, partners);
    waiting.erase(first);
  }
}

struct Traits {
  explicit Traits(const Row* group)
      : key(key_of(group)),
        stem(without_ordinal(key)),
        count(group->number("count")),
        total_ns(group->number("total_ns")) {}

  std::string_view key, stem;
  double count, total_ns;
};

// Any pair is worth more than a likeness, so the sizes decide only which group is left out.
double worth_of_pair(const Traits& a, const Traits& b) {
  const auto [smaller_ns, larger_ns] = std::minmax(a.total_ns, b.total_ns);
  return 2 + (a.stem == b.stem ? 0.5 : 0) + (a.count == b.count ? 0.5 : 0) +
         (larger_ns > 0 ? smaller_ns / larger_ns / 2 : 0) + (a.key == b.key ? 0.01 : 0);
}

// The pairs of the greatest worth that keep the order of both runs.
void align(const Candidates& base, const Candidates& now, Partners& partners) {
  const std::vector<Traits> before(base.begin(), base.end()), after(now.begin(), now.end());
  std::vector best(base.size() + 1, std::vector<double>(now.size() + 1));  // from there on
  const auto if_paired = [&](std::size_t i, std::size_t j) {
    return worth_of_pair(before[i], after[j]) + best[i + 1][j + 1];
  };
  for (std::size_t i = base.size(); i-- > 0;) {
    for (std::size_t j = now.size(); j-- > 0;)
      best[i][j] = std::max({if_paired(i, j), best[i + 1][j], best[i][j + 1]});
  }
  for (std::size_t i = 0, j = 0; i < base.size() && j < now.size();) {
    if (if_paired(i, j) >= best[i][j]) {
      pair_up(base[i++], now[j++], partners);
    } else {
      ++(best[i + 1][j] >= best[i][j + 1] ? i : j);
    }
  }
}

bool have_equal_keys(Candidates base, Candidates now) {
  std::ranges::sort(base, {}, key_of);
  std::ranges::sort(now, {}, key_of);
  return std::ranges::equal(base, now, {}, key_of, key_of);
}

void pair_candidates(const Candidates& base, const Candidates& now, Partners& partners) {
  if (base.empty() || now.empty()) return;
  if (have_equal_keys(base, now)) return pair_equal_keys(base, now, partners);
  if (base.size() * now.size() <= most_aligned_pairs) return align(base, now, partners);
  for (std::size_t i = 0; i < std::min(base.size(), now.size()); ++i)
    pair_up(base[i], now[i], partners);
}

// `rewrite` gives the form in which two keys are compared.
void pair_leftovers(const std::vector<Row>& base, const std::vector<Row>& now,
                    std::string (*rewrite)(std::string), Partners& partners) {
  for (std::size_t dropped = 1; dropped <= most_details; ++dropped) {
    std::map<std::string, std::pair<Candidates, Candidates>> by_stem;
    const auto stem_of = [&](const Row& group) {
      return rewrite(std::string(without_details(key_of(&group), dropped)));
    };
    for (const Row& each : base) {
      if (!partners.contains(&each)) by_stem[stem_of(each)].first.push_back(&each);
    }
    for (const Row& each : now) {
      if (!partners.contains(&each)) by_stem[stem_of(each)].second.push_back(&each);
    }
    for (const auto& [stem, sides] : by_stem) pair_candidates(sides.first, sides.second, partners);
  }
}

}  // namespace

std::vector<Row> groups_of(const RunResult& run) {
  const std::vector<Row> saved = find_named(run.reports, "groups")->rows();
  std::vector<std::tuple<std::int64_t, std::string_view, const Row*>> order;
  for (const Row& each : saved)
    order.emplace_back(each.integer("start_ns"), each.text("group"), &each);
  std::ranges::sort(order);
  std::vector<Row> groups;
  for (const auto& [start_ns, name, group] : order) groups.push_back(*group);
  return groups;
}

std::vector<Match> matches_of(const std::vector<Row>& base, const std::vector<Row>& now) {
  Partners partners;
  pair_leftovers(
      base, now, [](std::string key) { return key; }, partners);
  pair_leftovers(base, now, without_random_ids, partners);
  pair_leftovers(base, now, without_source_names, partners);
  std::vector<Match> matches;
  for (const Row& each : now)
    matches.push_back({partners.contains(&each) ? partners[&each] : nullptr, &each});
  for (const Row& each : base) {
    if (!partners.contains(&each)) matches.push_back({&each, nullptr});
  }
  return matches;
}

}  // namespace analyzer
