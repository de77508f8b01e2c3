#pragma once

#include <set>

#include "crew.hpp"

namespace analyzer::fleet {

// Has the workers look at many paths. A plugin's fault costs that plugin's view of one path alone.
class Looker {
 public:
  explicit Looker(const Crew& crew);

  // In the order of the paths.
  std::vector<Sight> look_at(std::span<const std::string> paths, bool are_named);

  // For each plugin that was at fault where no file was lost by it.
  Words notes() const;

 private:
  struct Faults {
    std::int64_t count = 0;
    std::string first_harmless;
  };

  // Looks at some of the first `waiting`, by their numbers, and removes them.
  void look_at_next(std::span<const std::string> paths, bool are_named,
                    std::span<const std::size_t>& waiting, std::vector<Sight>& sights);
  Sight look_with_care(const std::string& path, bool is_named);
  void count_fault(const std::string& path, const Failure& failure, Sight& sight);
  void note_claims(const Sight& sight);

  const Crew& crew_;
  Words libraries_;                     // that are still asked
  std::set<std::string> have_claimed_;  // libraries
  std::map<std::string, Faults> faults_;
};

}  // namespace analyzer::fleet
