// Decides whether an application succeeded. The log does not record this, so it is inferred from
// how the last jobs, queries and streams ended.
#pragma once

#include <string>

#include "spark/application/application.hpp"

namespace spark {

struct RunOutcome {
  sdk::Outcome outcome = sdk::Outcome::unknown;
  std::string cause{};
  std::string full_error{};  // the error that `cause` sums up, with any stack trace
};

// Returns true if the log reaches the application's end. Databricks stops its driver without
// writing ApplicationEnd, so its logs count as complete once every job has ended.
bool has_ended(const Application& app);

// Returns true if adaptive execution or a stopped stream cancelled the job on purpose.
bool was_stopped(const Application& app, const Job& job);

RunOutcome outcome_of(const Application& app);

}  // namespace spark
