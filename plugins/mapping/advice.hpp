// Fills a mapping's templates: its advice for a finding, and its settings for `analyzer tune`.
#pragma once

#include "mapping/evaluator.hpp"

namespace mapping {

// Compiles the templates once, since the host asks for advice on every candidate for a finding.
class Adviser {
 public:
  // Throws Mistake, as do the other functions.
  explicit Adviser(const Mapping& mapping);

  // Returns an empty string if the mapping has no advice that applies.
  std::string advise(const sdk::Case& found);
  std::string write_settings(const sdk::Tuning& tuning);

 private:
  // The values of the templates' columns, by name.
  using Variables = std::map<std::string, std::string, std::less<>>;
  struct GroupRequests;

  void set_row(const Variables& variables);
  void check_settings_columns() const;
  std::map<std::string, GroupRequests> requests_by_name(const sdk::Tuning& tuning,
                                                        std::string& notes);
  std::string lines_for_group(const std::vector<TemplateLine>& lines, const GroupRequests& group);
  std::string plain_lines(const std::vector<TemplateLine>& lines);

  const Mapping& mapping_;
  Evaluator evaluator_;
  std::vector<std::string_view> cells_;
};

}  // namespace mapping
