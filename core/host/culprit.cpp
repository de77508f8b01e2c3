#include "culprit.hpp"

namespace analyzer {

std::string culprit_of(WorkerPool& pool, const ClaimRequest& request, const Failure& failure) {
  // These are seldom another's doing, and a timeout is slow to repeat.
  if (failure.fault == Fault::mistake || failure.timed_out) return failure.library;

  const auto fails_with = [&](Words libraries) {
    pool.start_anew();
    return is_fault(pool.ask(ClaimRequest{std::move(libraries), request.options, request.input}));
  };
  if (!failure.library.empty() && fails_with({failure.library})) return failure.library;
  // In search order, which puts what the user has added first.
  for (const std::string& suspect : request.libraries) {
    if (suspect == failure.library) continue;  // the victim's absence would help too
    Words others = request.libraries;
    std::erase(others, suspect);
    if (!fails_with(others)) return suspect;
  }
  return failure.library;
}

}  // namespace analyzer
