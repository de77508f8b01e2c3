#include "spark/application/end_reason.hpp"

#include <fmt/format.h>

#include "spark/text.hpp"

namespace spark {
namespace {

std::string frame_text(const StackFrame& frame) {
  constexpr std::int64_t native_line = -2;
  std::string place = frame.file.value_or("Unknown Source");
  if (frame.file && frame.line >= 0) place += fmt::format(":{}", frame.line);
  if (frame.line == native_line) place = "Native Method";
  return fmt::format("{}.{}({})", frame.declaring_class, frame.method, place);
}

std::string exception_heading(const EndReason& reason) {
  return reason.class_name.value_or("null") + ": " + reason.description.value_or("");
}

std::string exception_text(const EndReason& reason) {
  if (reason.full_stack_trace) return *reason.full_stack_trace;
  std::string text = exception_heading(reason);
  for (const StackFrame& frame : reason.frames) text += "\n        " + frame_text(frame);
  return text;
}

std::string fetch_text(const EndReason& reason) {
  const BlockManagerId& at = reason.address;
  const bool has_index = reason.map_index > std::numeric_limits<std::int32_t>::min();
  return fmt::format(
      "FetchFailed({}, shuffleId={}, mapIndex={}, mapId={}, reduceId={}, message=\n{}\n)",
      reason.has_address
          ? fmt::format("BlockManagerId({}, {}, {}, None)", at.executor, at.host, at.port)
          : "null",
      reason.shuffle.value_or(0), has_index ? std::to_string(*reason.map_index) : "Unknown",
      reason.map.value_or(0), reason.reduce.value_or(0), reason.message.value_or("Unknown reason"));
}

std::string lost_executor_text(const EndReason& reason) {
  return fmt::format("ExecutorLostFailure (executor {} exited {}){}",
                     reason.executor.value_or("Unknown"),
                     reason.caused_by_app ? "caused by one of the running tasks"
                                          : "unrelated to the running tasks",
                     reason.loss_reason ? " Reason: " + *reason.loss_reason : "");
}

}  // namespace

std::string full_text(const EndReason& reason) {
  const std::string& kind = reason.kind;
  if (kind == "ExceptionFailure") return exception_text(reason);
  if (kind == "FetchFailed") return fetch_text(reason);
  if (kind == "ExecutorLostFailure") return lost_executor_text(reason);
  if (kind == "TaskKilled") {
    return "TaskKilled (" + reason.kill_reason.value_or("unknown reason") + ")";
  }
  if (kind == "TaskCommitDenied") {
    return fmt::format(
        "TaskCommitDenied (Driver denied task commit) for job: {}, partition: {}, attemptNumber: "
        "{}",
        reason.job.value_or(-1), reason.partition.value_or(-1), reason.attempt.value_or(-1));
  }
  if (kind == "Resubmitted") return "Resubmitted (resubmitted due to lost executor)";
  if (kind == "TaskResultLost") return "TaskResultLost (result lost from block manager)";
  return kind;
}

std::string summary(const EndReason& reason) {
  if (reason.kind == "ExceptionFailure") return label_of(exception_heading(reason));
  if (reason.kind == "TaskCommitDenied") return "TaskCommitDenied (Driver denied task commit)";
  if (reason.kind != "FetchFailed") return label_of(full_text(reason));
  const std::string message = reason.message.value_or("");
  return label_of(fmt::format("FetchFailed{}: {}",
                              reason.has_address ? " from executor " + reason.address.executor : "",
                              message.substr(0, message.find('\n'))));
}

}  // namespace spark
