// Whether an application succeeded. A log does not state that, so it is judged by how the last
// jobs, queries and streams ended.
#pragma once

#include <string>

#include "spark/application/application.hpp"

namespace spark {

struct Verdict {
  sdk::Outcome outcome = sdk::Outcome::unknown;
  std::string cause{};
};

// Whether the log reaches the application's end. Databricks stops its driver without writing
// ApplicationEnd, so its logs are whole once no job is open.
bool has_ended(const Application& app);

// Whether a job that did not succeed was ended on purpose, by adaptive execution or by stopping
// its stream.
bool was_stopped(const Application& app, const Job& job);

Verdict verdict_on(const Application& app);

}  // namespace spark
