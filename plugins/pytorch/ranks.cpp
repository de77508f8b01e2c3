#include "pytorch/ranks.hpp"

#include <map>

#include <fmt/format.h>

#include "pytorch/kineto.hpp"
#include "pytorch/model.hpp"

namespace pytorch {
namespace {

sdk::Figure start_of(const RankTrace& trace) {
  return trace.first_start_ns ? sdk::Figure(trace.base_ns + *trace.first_start_ns) : std::nullopt;
}

// The base time may follow the events, and so be missing from a truncated file. Kineto changes it
// only four times a year, so another rank's is a good guess.
void share_base_time(std::vector<std::optional<RankTrace>>& traces) {
  constexpr std::int64_t year_2000_ns = 946'684'800'000'000'000;
  std::int64_t known_ns = 0;
  for (const std::optional<RankTrace>& each : traces) {
    if (each) known_ns = std::max(known_ns, each->base_ns);
  }
  for (std::optional<RankTrace>& each : traces) {
    if (each && each->base_ns == 0 && each->first_start_ns < year_2000_ns) each->base_ns = known_ns;
  }
}

// A profiler whose schedule repeats writes one trace per rank in each cycle. A trace that names no
// rank counts as rank 0, but never displaces one that is known to be.
RankTraces latest_of_each_rank(std::vector<std::optional<RankTrace>> traces, sdk::Run& run) {
  const auto priority = [](const RankTrace& each) {
    return std::pair(each.info.rank, start_of(each));
  };
  std::map<std::int64_t, RankTrace*> latest;
  for (std::optional<RankTrace>& trace : traces) {
    if (!trace) continue;
    RankTrace*& known = latest[trace->rank()];
    if (!known || priority(*trace) > priority(*known)) known = &*trace;
  }
  for (const std::optional<RankTrace>& trace : traces) {
    if (!trace || latest[trace->rank()] == &*trace) continue;
    run.warn({trace->file,
              {},
              trace->info.rank ? "skipped an earlier trace of the same rank"
                               : "skipped a trace that names no rank",
              fmt::format("rank {} is read from {}", trace->rank(),
                          latest[trace->rank()]->file.name())});
  }
  RankTraces ranks;
  for (const auto& [rank, trace] : latest) ranks.push_back(std::move(*trace));
  return ranks;
}

bool share_no_step(const RankTrace& a, const RankTrace& b) {
  return !a.steps.empty() && !b.steps.empty() &&
         (a.steps.back().number < b.steps.front().number ||
          b.steps.back().number < a.steps.front().number);
}

void warn_of_odd_ranks(const RankTraces& ranks, sdk::Run& run) {
  const RankTrace& first = ranks.front();
  const bool has_devices = std::ranges::any_of(ranks, &RankTrace::has_device_events);
  for (const RankTrace& each : ranks) {
    const sdk::Figure own_size = each.info.world_size, first_size = first.info.world_size;
    if (own_size && first_size && own_size != first_size) {
      run.warn({each.file,
                {},
                "the traces are of different jobs; give each job a folder of its own",
                fmt::format("this job has {} ranks, and that of rank {} has {}", *own_size,
                            first.rank(), *first_size)});
    } else if (share_no_step(each, first)) {
      run.warn({each.file,
                {},
                "the ranks recorded different steps, so their collectives cannot be paired",
                fmt::format("rank {} begins with step {}, and rank {} with step {}", each.rank(),
                            each.steps.front().number, first.rank(), first.steps.front().number),
                true});
    }
    if (has_devices && !each.has_device_events)
      run.warn({each.file,
                {},
                "it has no device events, so the diagnosis leaves out its steps",
                {},
                true});
  }
}

// Two ranks can only be in the same group.
bool is_pairing_a_guess(const RankTraces& ranks) {
  const auto names_no_group = [](const Collective& each) { return each.group == 0; };
  const std::vector<Collective>& collectives = ranks.front().collectives;
  return ranks.size() > 2 && ranks.front().info.process_groups > 1 && !collectives.empty() &&
         std::ranges::all_of(collectives, names_no_group);
}

}  // namespace

RankTraces read_ranks(const sdk::Unit& unit, sdk::Run& run) {
  const auto files = std::span(unit).subspan(unit.front().is_folder() ? 1 : 0);
  if (files.empty()) throw unit.front().error("it holds no trace of PyTorch's profiler");
  std::vector<std::optional<RankTrace>> traces(files.size());
  if (files.size() == 1) {
    traces.front() = read_trace(files.front(), run, run.threads());
  } else {
    const auto threads_each =
        static_cast<unsigned>(std::max<std::size_t>(1, run.threads() / files.size()));
    run.parallel_for(files.size(), [&](std::size_t i, sdk::Sink& warnings) {
      try {
        traces[i] = read_trace(files[i], warnings, threads_each);
      } catch (const sdk::Error& error) {
        warnings.warn(sdk::loss_of(files[i], error));
      }
    });
  }
  share_base_time(traces);
  RankTraces ranks = latest_of_each_rank(std::move(traces), run);
  if (ranks.empty()) throw unit.front().error("none of its traces can be read");
  if (ranks.size() == 1 && !start_of(ranks.front()) && !peek_at_trace(ranks.front().file)) {
    throw ranks.front().file.error("it is a trace, but not of PyTorch's profiler");
  }
  return ranks;
}

void warn_of_gaps(const sdk::Entry& input, const RankTraces& ranks, sdk::Run& run) {
  const DistributedInfo& info = ranks.front().info;
  const std::int64_t world_size = info.world_size.value_or(1);
  warn_of_odd_ranks(ranks, run);
  if (is_pairing_a_guess(ranks)) {
    run.warn({input,
              {},
              "the job has several process groups, but its collectives name none",
              "ranks that do not communicate may be compared"});
  }
  if (world_size <= 1) return;
  if (std::ssize(ranks) < world_size) {
    run.warn({input,
              {},
              "some ranks have no trace here, so waiting for them counts as communication",
              fmt::format("read {} of {} ranks", ranks.size(), world_size)});
  }
  if (has_collectives(ranks)) return;
  if (info.backend == "nccl" && std::ranges::none_of(ranks, &RankTrace::has_device_events)) {
    run.warn({input,
              {},
              "the devices were not recorded",
              "add ProfilerActivity.CUDA to the profiler's activities"});
  } else {
    run.warn({input,
              {},
              "the job has several ranks, but no collective was found",
              "a library's own kernels for communication, such as DeepEP's or vLLM's, count as "
              "computing"});
  }
}

}  // namespace pytorch
