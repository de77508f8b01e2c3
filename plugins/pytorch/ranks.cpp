#include "pytorch/ranks.hpp"

#include <map>

#include <fmt/format.h>

#include "pytorch/kineto.hpp"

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

}  // namespace pytorch
