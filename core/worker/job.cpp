#include "worker/job.hpp"

namespace analyzer {

Message run_job(Message job, WorkerState& state, Activity& activity) {
  activity.bytes_read = activity.bytes_expected = activity.pieces_done = activity.pieces = 0;
  activity.plugin_index = -1;
  activity.path[0] = 0;
  std::optional<Failure> failure;
  try {
    Unpacker packed(std::move(job));
    return packed.next<JobRunner>()(packed, state);
  } catch (const PluginViolation& error) {
    failure = {.message = error.what(), .fault = error.fault};
  } catch (const UsageError& error) {
    failure = {.message = error.what(), .is_usage = true};
  } catch (const std::exception& error) {
    failure = {message_of(error)};
  }
  return pack(failure);
}

}  // namespace analyzer
