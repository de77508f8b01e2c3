#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/strings.hpp"

namespace analyzer {

// Counts warnings by cause and keeps the first few of each, so that a million bad records make a
// few lines.
class Warnings {
 public:
  static constexpr std::size_t most_shown_per_cause = 10;

  void add(const std::string& cause, std::string message, bool incomplete);
  void append(const Warnings& later);

  bool incomplete() const { return incomplete_; }
  Strings lines() const;

 private:
  struct Cause {
    std::string name;
    Strings shown;
    std::size_t count = 0;
  };
  Cause& cause_named(const std::string& name);

  std::vector<Cause> causes_;  // in order of appearance
  std::map<std::string, std::size_t> index_;
  bool incomplete_ = false;
};

}  // namespace analyzer
