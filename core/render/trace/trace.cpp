// The Trace Event Format. A resource is a process, and each of its slots a thread. A task is an X
// event that is named after its group, since viewers colour and add up by name.
#include <fmt/format.h>

#include "model/exact.hpp"
#include "render/formats.hpp"
#include "render/tracks.hpp"

namespace analyzer {
namespace {

// With all its digits, as a real would round them.
void append_microseconds(std::string& text, std::int64_t ns) {
  fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}"), ns / 1000);
  if (ns % 1000 != 0) fmt::format_to(std::back_inserter(text), FMT_COMPILE(".{:03}"), ns % 1000);
}

// The spans of one resource.
struct Process {
  std::size_t slots = 0;
  std::vector<std::uint32_t> tasks, unplaced_tasks, others;
};

class TraceWriter {
 public:
  TraceWriter(const Result& result, Output& out)
      : is_one_run_(result.runs.size() == 1), out_(out) {}

  // Gives what `otherData` says of the run.
  std::string write_run(const RunResult& run) {
    const Tracks tracks(run);
    std::map<Name, Process> processes;
    std::int64_t left_out = 0;
    for (std::uint32_t i = 0; i < tracks.spans.size(); ++i) {
      const Span& span = tracks.spans[i];
      if (span.kind == tracks.task_kind) {
        Process& process = processes[span.resource];
        (span.has_start() ? process.tasks : process.unplaced_tasks).push_back(i);
      } else {
        span.has_start() ? processes[span.resource].others.push_back(i) : void(++left_out);
      }
    }
    std::vector<Name> order;
    for (const auto& [name, process] : processes) order.push_back(name);
    std::ranges::sort(order, naturally_before, [&](Name name) { return tracks.names.text(name); });
    order.empty() ? write_process(tracks, run.label, {}) : choose_arguments(tracks.events());
    for (const Name name : order) {
      processes[name].slots = tracks.slots_of(name);
      write_process(tracks, (is_one_run_ ? "" : run.label + ": ") + tracks.resource_title(name),
                    std::move(processes[name]));
    }
    // The origin is a text, since a viewer reads numbers as reals.
    return fmt::format(
        R"({{"run":{},"plugin":{},"clock":"{}","origin_ns":"{}","clocks_aligned":{},"left_out":{}}})",
        quote(run.label), quote(run.info.plugin), name_of(run.info.clock), tracks.origin_ns,
        tracks.is_aligned, left_out);
  }

 private:
  void choose_arguments(const Table& events) {
    const Strings shown_otherwise{"kind", "group", "resource", "start_ns", "duration_ns"};
    arguments_.clear();
    for (std::size_t i = 0; i < events.columns.size(); ++i) {
      const std::string& name = events.columns[i].name;
      if (!contains(shown_otherwise, name)) arguments_.emplace_back(i, quote(name) + ':');
    }
    name_at_ = events.column_at("name");
  }

  void write_process(const Tracks& tracks, const std::string& title, Process process) {
    process_ = ++thread_;
    write_metadata("process_name", process_, "name", quote(title));
    write_metadata("process_sort_index", process_, "sort_index", std::to_string(process_));
    std::size_t slot = 0;
    // Perfetto would nest one of no length into the next, if they began together.
    const auto end_of = [](const Span& span) { return std::max(span.end_ns(), span.start_ns + 1); };
    for (const Lane& lane : tracks.lanes(std::move(process.tasks), end_of)) {
      ++slot;
      open_thread(slot <= process.slots ? fmt::format("slot {}", slot)
                                        : fmt::format("overlap {}", slot - process.slots));
      for (const std::uint32_t i : lane)
        write_task(tracks, tracks.spans[i], tracks.spans[i].start_ns);
    }
    if (!process.unplaced_tasks.empty()) open_thread("no start times: end to end");
    std::int64_t next_ns = 0;
    for (const std::uint32_t i : process.unplaced_tasks) {
      write_task(tracks, tracks.spans[i], next_ns);
      // At the next whole microsecond, so that no viewer's rounding makes them overlap.
      next_ns =
          std::min(next_ns + tracks.spans[i].length_ns() / 1000 * 1000 + 1000, Tracks::longest_ns);
    }
    for (const std::uint32_t i : process.others) write_other(tracks, tracks.spans[i]);
  }

  // As in Linux, no two threads have one number, and the first has that of its process. Perfetto
  // counts on it.
  void open_thread(const std::string& title) {
    write_metadata("thread_name", ++thread_, "name", quote(title));
    write_metadata("thread_sort_index", thread_, "sort_index", std::to_string(thread_));
  }

  void write_metadata(std::string_view name, std::int64_t thread, std::string_view key,
                      std::string_view value) {
    out_.write(fmt::format(R"({}{{"ph":"M","name":"{}","pid":{},"tid":{},"args":{{"{}":{}}}}})",
                           std::exchange(separator_, ",\n"), name, process_, thread, key, value));
  }

  void write_task(const Tracks& tracks, const Span& span, std::int64_t start_ns) {
    tracks.read(span, row_);
    begin_event('X', "task", tracks.names.text(span.group), thread_, start_ns);
    append_microseconds(line_ += R"(,"dur":)", span.length_ns());
    append_arguments(span.has_duration() ? "" : R"("duration_unknown":true)");
    end_event();
  }

  // Not as X events, which would pass for tasks. A viewer lays these out by itself.
  void write_other(const Tracks& tracks, const Span& span) {
    tracks.read(span, row_);
    const std::string_view kind = tracks.names.text(span.kind);
    const std::string group =
        span.group == no_name ? "" : R"("group":)" + quote(tracks.names.text(span.group));
    if (span.length_ns() == 0) {
      const auto name = optional_of<std::string_view>(row_[name_at_]).value_or("");
      begin_event('i', kind, name.empty() ? kind : name, process_, span.start_ns);
      line_ += R"(,"s":"p")";
      append_arguments(group);
      return end_event();
    }
    const std::string id = fmt::format(R"(,"id2":{{"local":"{:#x}"}})", ++pair_);
    begin_event('b', kind, kind, process_, span.start_ns);
    line_ += id;
    append_arguments(group);
    end_event();
    begin_event('e', kind, kind, process_, span.end_ns());
    line_ += id;
    end_event();
  }

  void begin_event(char phase, std::string_view category, std::string_view name,
                   std::int64_t thread, std::int64_t time_ns) {
    line_.clear();
    fmt::format_to(
        std::back_inserter(line_),
        FMT_COMPILE(",\n{{\"ph\":\"{}\",\"cat\":{},\"name\":{},\"pid\":{},\"tid\":{},\"ts\":"),
        phase, quote(category), quote(name), process_, thread);
    append_microseconds(line_, time_ns);
  }

  // `first` is a member that is no cell of the row, or empty.
  void append_arguments(std::string_view first) {
    line_.append(R"(,"args":{)").append(first);
    for (const auto& [at, key] : arguments_) {
      if (is_null(row_[at]) || row_[at] == Value(false)) continue;
      if (line_.back() != '{') line_ += ',';
      append_json(line_ += key, row_[at]);
    }
    line_ += '}';
  }

  void end_event() { out_.write(line_ += '}'); }

  bool is_one_run_;
  Output& out_;
  std::string_view separator_ = "\n";
  std::int64_t process_ = 0, thread_ = 0, pair_ = 0;
  std::vector<std::pair<std::size_t, std::string>> arguments_;  // columns, with their keys
  std::size_t name_at_ = 0;
  std::vector<Value> row_;
  std::string line_;
};

}  // namespace

void render_trace(const Result& result, const Style& /*style*/, Output& out) {
  if (result.runs.empty()) return;
  out.write(R"({"traceEvents":[)");
  TraceWriter writer(result, out);
  Strings runs;
  for (const RunResult& run : result.runs) runs.push_back(writer.write_run(run));
  out.write(fmt::format("\n],\n\"otherData\":{{\"runs\":[{}]}}}}\n", join(runs, ",\n")));
}

}  // namespace analyzer
