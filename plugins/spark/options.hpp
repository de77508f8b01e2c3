// Declares and parses the flags of NVIDIA's profiler.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <analyzer/sdk.hpp>

namespace spark {

namespace sdk = analyzer::sdk;

struct Options {
  bool csv = false;
  bool combined = false;
  bool aligned_ids = false;
  bool print_plans = false;
  bool writes_folder = false;
  std::int64_t rows_shown = 1000;

  // Which logs to read.
  struct ByAge {
    std::size_t count;
    bool newest;
  };
  std::string name_part{};
  bool recursive = true;
  std::optional<ByAge> by_age{};
  std::optional<std::int64_t> started_since_ms{};
};

std::vector<sdk::Option> declared_options();
// Throws sdk::UsageError for an invalid value or an unsupported flag.
Options read_options(const sdk::Call& call);

}  // namespace spark
