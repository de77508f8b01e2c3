// Groups are matched by their keys, which a plugin keeps stable while stage numbers shift. A key is
// a stem, then any details, each after " @", and then "#2", "#3" and so on if it recurs in a run.
//
// Groups whose keys are equal without that number and the last detail are candidates for each
// other. They are paired in the order in which they ran. If one run has more of them, their counts
// and times decide which are left over. Those are tried again with one more detail dropped, so that
// a shifted line, an extra step of the same name or a changed plan does not mislead. The search is
// then repeated without random ids, and again without the names of source files. A group that is
// still unmatched was added or removed.
#include "compare/matching.hpp"

#include <re2/re2.h>

#include <map>

namespace analyzer {
namespace {

using Candidates = std::vector<const Row*>;
using Partners = std::map<const Row*, const Row*>;  // maps each matched group to the other run's

constexpr std::string_view detail_separator = " @";
constexpr std::size_t max_details = 4;
// Aligning takes time and memory for every possible pair.
constexpr std::size_t max_aligned_pairs = 1 << 20;

std::string_view key_of(const Row* group) { return group->text("key"); }

// Replaces UUIDs and the names of source files and Python modules with '*'.
std::string without_source_names(std::string key) {
  // "count at /app/job.py"
  static const RE2 call_site(R"( at [^@]*?\.(py|scala|java|kt|R|sql|ipynb|go)\b)");
  // "CWLJob main.cwl.align.bwa.cwl"
  static const RE2 file(R"(([^\s.]*/)?[^\s./]+\.(py|scala|java|go|cwl|wdl|nf|smk)\b)");
  // "JobFunctionWrappingJob.pipeline.align"
  static const RE2 module(R"(^(\w+Job)\.[\w.]+\.(\w+)$)");
  key = without_random_ids(std::move(key));
  RE2::GlobalReplace(&key, call_site, " at *");
  RE2::GlobalReplace(&key, file, R"(*.\2)");
  RE2::Replace(&key, module, R"(\1.*.\2)");
  return key;
}

std::string_view without_details(std::string_view key, std::size_t count) {
  for (key = without_ordinal(key); count > 0; --count)
    key = key.substr(0, key.rfind(detail_separator));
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

// A pair scores more than any similarity adds, so sizes only decide which group stays unmatched.
double pair_score(const Traits& a, const Traits& b) {
  const auto [smaller_ns, larger_ns] = std::minmax(a.total_ns, b.total_ns);
  return 2 + (a.stem == b.stem ? 0.5 : 0) + (a.count == b.count ? 0.5 : 0) +
         (larger_ns > 0 ? smaller_ns / larger_ns / 2 : 0) + (a.key == b.key ? 0.01 : 0);
}

// Finds the pairs with the highest total score that keep the order of both runs.
void align(const Candidates& base, const Candidates& now, Partners& partners) {
  const std::vector<Traits> before(base.begin(), base.end()), after(now.begin(), now.end());
  // best[i][j] is the highest score for the groups from i and j on.
  std::vector best(base.size() + 1, std::vector<double>(now.size() + 1));
  const auto if_paired = [&](std::size_t i, std::size_t j) {
    return pair_score(before[i], after[j]) + best[i + 1][j + 1];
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
  if (base.size() * now.size() <= max_aligned_pairs) return align(base, now, partners);
  for (std::size_t i = 0; i < std::min(base.size(), now.size()); ++i)
    pair_up(base[i], now[i], partners);
}

// Pairs the groups that are still unmatched, comparing their keys after `rewrite`.
void pair_leftovers(const std::vector<Row>& base, const std::vector<Row>& now,
                    std::string (*rewrite)(std::string), Partners& partners) {
  for (std::size_t dropped = 1; dropped <= max_details; ++dropped) {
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

std::string_view without_ordinal(std::string_view key) {
  const std::size_t last = key.find_last_not_of("0123456789");
  const bool has_one = last != std::string_view::npos && last + 1 < key.size() && key[last] == '#';
  return has_one ? key.substr(0, last) : key;
}

std::string stem_of_key(std::string_view key) {
  return without_random_ids(std::string(without_details(key, max_details)));
}

std::string without_random_ids(std::string key) {
  static const RE2 uuid("[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}");
  RE2::GlobalReplace(&key, uuid, "*");
  return key;
}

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
