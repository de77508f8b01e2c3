#include "fleet/map.hpp"

#include "fleet/unit_summaries.hpp"

namespace analyzer::fleet {
namespace {

// The first covers the others, if they lie in it.
Strings paths_of(const Unit& unit) {
  Strings paths{unit.entries.front().path};
  const std::string top = path_below(paths.front(), "");
  for (const Address& entry : unit.entries) {
    if (entry.path != paths.back() && !entry.path.starts_with(top)) paths.push_back(entry.path);
  }
  return paths;
}

// Holds back what comes early.
class InOrder {
 public:
  explicit InOrder(const RecordSink& take) : take_(take) {}

  void add(std::size_t number, std::vector<Record> records) {
    early_[number] = std::move(records);
    for (; !early_.empty() && early_.begin()->first == next_; ++next_) {
      for (Record& record : early_.begin()->second) take_(std::move(record));
      early_.erase(early_.begin());
    }
  }

 private:
  const RecordSink& take_;
  std::map<std::size_t, std::vector<Record>> early_;
  std::size_t next_ = 0;
};

}  // namespace

void map_units(const Crew& crew, const std::vector<Unit>& units, const RecordSink& take) {
  const auto key_of = [&](const Unit& unit) {
    return unit_id(unit, crew.plugin_name(unit.library));
  };
  InOrder in_order(take);
  std::vector<std::size_t> unknown;
  for (std::size_t i = 0; i < units.size(); ++i) {
    auto known = crew.cache.find<std::vector<Record>>(key_of(units[i]), paths_of(units[i]));
    known ? in_order.add(i, std::move(*known)) : unknown.push_back(i);
  }

  const unsigned threads = crew.pool.threads_for_each(unknown.size());
  const auto request_at = [&](std::size_t i) {
    const Unit& unit = units[unknown[i]];
    return SummariseRequest{unit, crew.plugin_name(unit.library), crew.options, threads};
  };
  crew.pool.ask_each<SummariseRequest>(
      unknown.size(), request_at, [&](std::size_t i, Answer<Summaries> answer) {
        const Unit& unit = units[unknown[i]];
        if (const auto* failure = std::get_if<Failure>(&answer)) {
          in_order.add(unknown[i], {crew.record_of(unit.path, *failure, unit.library)});
          return true;
        }
        auto& [records, paths_outside, lasting] = std::get<Summaries>(answer);
        Strings paths = paths_of(unit);
        paths.insert(paths.end(), paths_outside.begin(), paths_outside.end());
        if (lasting) crew.cache.keep(key_of(unit), paths, records);
        in_order.add(unknown[i], std::move(records));
        return true;
      });
}

}  // namespace analyzer::fleet
