#include "bigslice/model.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace bigslice {
namespace {

std::string invocation_group(std::int64_t index) { return fmt::format("inv{}", index); }

std::string reason_of(const Span& span) {
  const std::string type = span.error_type.empty() ? "cancelled" : span.error_type;
  return span.error_message.empty() ? type : type + ": " + span.error_message;
}

}  // namespace

void Model::name_machine(std::int64_t machine, std::string_view address) {
  if (address.empty() || machines_.contains(machine)) return;
  machines_[machine] = {run_.name(address)};
}

void Model::add_task(const Span& span, const TaskName& name, const Op& op) {
  if (op.number == op_groups_.size()) {
    op_groups_.push_back(run_.name(invocation_group(op.invocation) + "/" + op.name));
  }
  const bool fatal = span.failed && span.error_type == "fatal";
  if (fatal && (!first_fatal_ || span.start_ns + span.duration_ns <
                                     first_fatal_->start_ns + first_fatal_->duration_ns)) {
    first_fatal_ = span;
  }
  add(span, {task_, op_groups_[op.number], name.shard});
}

void Model::add_compile(const Span& span, std::int64_t invocation) {
  add(span, {compile_, run_.name(invocation_group(invocation)), std::nullopt});
}

void Model::add(const Span& span, const Record& record) {
  const auto machine = machines_.find(span.machine);
  if (machine == machines_.end()) {
    awaiting_machine_.emplace_back(span, record);
    return;
  }
  std::int64_t& first_ns = machine->second.first_start_ns;
  first_ns = std::min(first_ns, span.start_ns);
  last_end_ns_ = std::max(last_end_ns_, span.start_ns + span.duration_ns);
  std::int64_t& end_ns = span.failed && span.error_type == "lost" ? machine->second.lost_ns
                                                                  : machine->second.last_end_ns;
  end_ns = std::max(end_ns, span.start_ns + span.duration_ns);
  run_.add(
      {.kind = record.kind,
       .name = span.name,
       .group = record.group,
       .resource = machine->second.name,
       .start_ns = span.start_ns,
       .duration_ns = span.duration_ns,
       .status = span.failed ? sdk::Status::failed : sdk::Status::ok,
       .reason = span.failed ? run_.name(reason_of(span)) : 0,
       .measures = {shard_(record.shard), read_time_(span.read_ns), write_time_(span.write_ns)}});
}

void Model::describe_groups(const Session& session) {
  // Invocation numbers shift when a program makes one more call. So a group's key is the op's name
  // or the call's source file, plus a count of its earlier occurrences.
  sdk::GroupKeys keys;
  const auto key_for = [&](const std::string& stem) { return run_.name(keys.next(stem)); };
  for (const auto& [index, invocation] : session.invocations()) {
    const sdk::Name parent = run_.name(invocation_group(index));
    const std::string& location = invocation.location;
    run_.describe_group({.name = parent,
                         .kind = run_.name("invocation"),
                         .label = invocation.exclusive ? run_.name(location) : 0,
                         .key = key_for(location.substr(0, location.rfind(':'))),
                         .attributes = {{run_.name("args"), run_.name(invocation.arguments)}}});
    for (const Op* op : session.ops_of(index)) {
      run_.describe_group({.name = op_groups_[op->number],
                           .kind = run_.name("op"),
                           .key = key_for(op->name),
                           .parent = parent});
    }
  }
}

// bigslice keeps every machine until shutdown, so a machine ends with the trace unless it was lost.
void Model::describe_machines() {
  for (const auto& [number, machine] : machines_) {
    sdk::Resource resource{.name = machine.name, .kind = run_.name("machine")};
    if (machine.first_start_ns != INT64_MAX) {
      resource.start_ns = machine.first_start_ns;
      resource.end_ns = machine.lost_ns > machine.last_end_ns ? machine.lost_ns : last_end_ns_;
    }
    run_.describe_resource(resource);
  }
}

void Model::finish(const Session& session) {
  for (const auto& [span, record] : std::exchange(awaiting_machine_, {})) {
    name_machine(span.machine, fmt::format("pid {}", span.machine));
    add(span, record);
  }
  describe_machines();
  describe_groups(session);
  // A trace never shows success: a snapshot of a running driver looks the same as a finished run.
  if (!first_fatal_) return;
  const std::string& message = first_fatal_->error_message;
  run_.describe({.outcome = sdk::Outcome::failed,
                 .cause = fmt::format("task {} had a fatal error{}{}", first_fatal_->name,
                                      message.empty() ? "" : ": ", message)});
}

}  // namespace bigslice
