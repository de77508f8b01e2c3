#pragma once

#include "cli/context.hpp"

namespace analyzer {

// What a fleet's records add to standard error and to the exit code. Only the first few are said,
// since the reports have them all.
class Complaints {
 public:
  void add(const fleet::Record& record);
  // As the function of that name, with these added to `said`.
  ExitCode conclude(Result said, bool strict, const Strings& objections) const;

 private:
  struct FirstFew {
    void add(const std::string& line);
    Strings lines(const std::string& noun, std::string_view where_else) const;

    Strings first;
    std::int64_t more = 0;
  };

  FirstFew warnings_, errors_;
};

}  // namespace analyzer
