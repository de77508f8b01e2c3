#include "engine/culprit.hpp"

namespace analyzer {

Failure with_culprit(WorkerPool& pool, LookRequest request, Failure failure) {
  // Only a crash or the like is often caused by another plugin, and a timeout is slow to repeat.
  if (failure.fault != Fault::breakdown || failure.timed_out || request.libraries.size() < 2) {
    return failure;
  }
  const Strings all = request.libraries;
  const auto fails_with = [&](Strings libraries) {
    pool.start_anew();
    request.libraries = std::move(libraries);
    return is_fault(pool.ask(request));
  };
  if (!failure.library.empty() && fails_with({failure.library})) return failure;
  // In search order, which puts what the user has added first.
  for (const std::string& suspect : all) {
    if (suspect == failure.library) continue;  // the victim's absence would help too
    Strings others = all;
    std::erase(others, suspect);
    if (fails_with(others)) continue;
    failure.library = suspect;
    failure.message = "made a worker fail while looking at " + shown_path(request.paths.front());
    break;
  }
  return failure;
}

}  // namespace analyzer
