#include "reports/shortage.hpp"

#include <span>
#include <unordered_map>

#include <analyzer/sdk/text.hpp>
#include <boost/algorithm/string/replace.hpp>

namespace analyzer {
namespace {

// All phrases are in lower case. SIGKILL and the exit code 137 are not among them, because a
// preemption or an operator ends a task in the same way as a memory limit does.
constexpr std::string_view memory_phrases[] = {
    // Linux, and the languages' runtimes
    "out of memory", "outofmemory", "memoryerror", "cannot allocate memory", "bad_alloc",
    "java heap space", "gc overhead limit", "insufficient memory for the java", "jvm oom",
    "cannot allocate vector of size", "oom-kill", "oom_kill", "oom kill",
    // Batch schedulers
    "out_of_memory", "exceeded job memory limit", "exceeded step memory limit", "term_memlimit",
    // Kubernetes
    "oomkilled", "low on resource: memory",
    // YARN
    "exceeding memory limits", "exceeding physical memory", "exceeding virtual memory",
    "beyond physical memory", "beyond virtual memory", "beyond the 'physical' memory",
    "beyond the 'virtual' memory"};
// These are reported as a lack of memory, but more of it does not help. They are limits on threads,
// mappings, classes and the length of an array, or the memory of a GPU or of a database server.
constexpr std::string_view memory_look_alikes[] = {"native thread",
                                                   "map failed",
                                                   "metaspace",
                                                   "compressed class space",
                                                   "exceeds vm limit",
                                                   "required array size",
                                                   "required array length",
                                                   "cuda out of memory",
                                                   "cuda error",
                                                   "cuda_error",
                                                   "cuda.outofmemory",
                                                   "hip out of memory",
                                                   "gpu outofmemory",
                                                   "sqlexception"};

constexpr std::string_view disk_phrases[] = {
    // Linux and Windows
    "no space left on device", "disk quota exceeded", "not enough space on the disk",
    // Kubernetes
    "low on resource: ephemeral-storage", "ephemeral local storage", "local ephemeral storage",
    "usage of emptydir volume",
    // YARN
    "could not find any valid local directory", "no space available in any of the local",
    "local-dirs usable space is below"};
// Linux gives the error of a full disk for these limits too.
constexpr std::string_view disk_look_alikes[] = {"inotify", "/dev/shm", "semget", "shmget"};

// A bare "timeout" within a message is usually that of a connection, so it is not listed.
constexpr std::string_view time_phrases[] = {
    // Batch schedulers and workflow engines
    "due to time limit", "time limit exceeded", "exceeded time limit", "running time limit",
    "term_runlimit", "job killed: walltime",
    // Kubernetes
    "longer than the specified deadline", "longer than specified deadline",
    // YARN
    "exceeded the lifetime period"};
// Schedulers give one of these states to a task that ran out of time. A message matches only if it
// is the state and nothing else.
constexpr std::string_view time_states[] = {"timeout", "deadlineexceeded"};

bool has_any_phrase(std::string_view text, std::span<const std::string_view> phrases) {
  return std::ranges::any_of(phrases,
                             [&](std::string_view each) { return sdk::contains(text, each); });
}

// A message may quote a JVM's command line, with options such as -XX:OnOutOfMemoryError.
void blank_jvm_options(std::string& text) {
  constexpr std::string_view option = "onoutofmemoryerror";
  boost::replace_all(text, option, std::string(option.size(), ' '));
}

}  // namespace

std::string_view shortage_in(std::string_view message) {
  std::string text = sdk::lower_case(message);
  blank_jvm_options(text);
  if (has_any_phrase(text, memory_phrases) && !has_any_phrase(text, memory_look_alikes))
    return "memory";
  if (has_any_phrase(text, disk_phrases) && !has_any_phrase(text, disk_look_alikes)) return "disk";
  return has_any_phrase(text, time_phrases) || sdk::is_one_of(text, time_states) ? "time" : "";
}

std::vector<ShortEvent> events_that_ran_short(const RunAnalysis& analysis) {
  const Run& run = analysis.run;
  std::unordered_map<Name, std::string_view> by_reason;
  std::vector<ShortEvent> found;
  for (std::uint32_t row = 0; row < run.events.size(); ++row) {
    const Event event = run.events[row];
    if (event.status != Status::failed || event.reason == no_name) continue;
    // A repeated task was lost. Any other repeated event only reports the same failure again.
    if (event.repeat && !analysis.is_task(event)) continue;
    const auto [entry, is_new] = by_reason.try_emplace(event.reason);
    if (is_new) entry->second = shortage_in(run.names.text(event.reason));
    if (!entry->second.empty()) found.push_back({row, entry->second});
  }
  return found;
}

}  // namespace analyzer
