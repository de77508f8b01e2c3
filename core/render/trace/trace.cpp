// Writes the Trace Event Format. A resource becomes a process, and each of its slots a thread. A
// task becomes an X event named after its group, since viewers colour and add up by name.
#include <fmt/compile.h>
#include <fmt/format.h>

#include "model/format_rows.hpp"
#include "model/json_writer.hpp"
#include "render/formats.hpp"
#include "render/tracks.hpp"

namespace analyzer {
namespace {

// Keeps all the digits, which a double would round.
std::string microseconds(std::int64_t ns) {
  return ns % 1000 == 0 ? fmt::to_string(ns / 1000)
                        : fmt::format(FMT_COMPILE("{}.{:03}"), ns / 1000, ns % 1000);
}

// The spans of one resource.
struct Process {
  std::vector<std::uint32_t> tasks, unplaced_tasks, others;
};

class TraceWriter {
 public:
  TraceWriter(const Result& result, unsigned threads, Output& out)
      : is_one_run_(result.runs.size() == 1), threads_(threads), out_(out) {}

  // Writes the run's events, and returns its entry for `otherData`.
  std::string write_run(const RunResult& run) {
    const Tracks tracks(run);
    std::map<Name, Process> processes;
    std::int64_t left_out = 0;
    for (std::uint32_t i = 0; i < tracks.spans.size(); ++i) {
      const Span& span = tracks.spans[i];
      if (span.kind == tracks.task_kind) {
        Process& process = processes[span.resource];
        (span.has_start() ? process.tasks : process.unplaced_tasks).push_back(i);
      } else if (span.has_start()) {
        processes[span.resource].others.push_back(i);
      } else {
        ++left_out;
      }
    }
    std::vector<Name> order;
    for (const auto& [name, process] : processes) order.push_back(name);
    std::ranges::sort(order, natural_less, [&](Name name) { return tracks.names.text(name); });
    if (order.empty()) {
      write_process(tracks, run.label, 0, {});
    } else {
      format_arguments(tracks.events());
    }
    for (const Name name : order) {
      write_process(tracks, (is_one_run_ ? "" : run.label + ": ") + tracks.resource_title(name),
                    tracks.slots_of(name), processes[name]);
    }
    std::string text;
    JsonWriter json(text);
    json.begin_object()
        .member("run", run.label)
        .member("plugin", run.info.plugin)
        .member("clock", name_of(run.info.clock));
    // The origin is a text, since a viewer reads numbers as doubles.
    json.member("origin_ns", std::to_string(tracks.origin_ns))
        .member("clocks_aligned", tracks.is_aligned);
    json.member("left_out", left_out).end();
    return text;
  }

 private:
  // Events are written lane by lane. Reading their cells in that order would miss the cache for
  // each cell, so the arguments are formatted beforehand, in the order of the rows.
  void format_arguments(const Table& events) {
    const Strings shown_otherwise{"kind", "group", "resource", "start_ns", "duration_ns"};
    std::vector<std::size_t> columns;
    for (std::size_t i = 0; i < events.columns.size(); ++i) {
      if (!contains(shown_otherwise, events.columns[i].name)) columns.push_back(i);
    }
    const auto format = [&](Cells row, std::size_t /*row_number*/, std::string& lines) {
      JsonWriter json(lines);
      json.begin_object();
      for (const std::size_t i : columns) {
        if (!is_null(row[i]) && row[i] != Value(false)) json.member(events.columns[i].name, row[i]);
      }
      lines += '\n';
    };
    arguments_.clear();
    format_rows(events, format, threads_, [&](std::string_view lines) {
      for (std::size_t end = 0; !lines.empty(); lines.remove_prefix(end + 1)) {
        end = lines.find('\n');
        arguments_.add(lines.substr(1, end - 1));
      }
    });
    name_at_ = events.column_at("name");
  }

  void write_process(const Tracks& tracks, const std::string& title, std::size_t slots,
                     const Process& process) {
    process_ = ++thread_;
    write_metadata("process_name", process_, "name", title);
    write_metadata("process_sort_index", process_, "sort_index", process_);
    std::size_t slot = 0;
    // Give an empty task a length, or Perfetto would nest it into a task with the same start.
    const auto end_of = [](const Span& span) { return std::max(span.end_ns(), span.start_ns + 1); };
    for (const Lane& lane : tracks.lanes(process.tasks, end_of)) {
      ++slot;
      open_thread(slot <= slots ? fmt::format("slot {}", slot)
                                : fmt::format("overlap {}", slot - slots));
      for (const std::uint32_t i : lane)
        write_task(tracks, tracks.spans[i], tracks.spans[i].start_ns);
    }
    if (!process.unplaced_tasks.empty()) open_thread("no start times: end to end");
    std::int64_t next_ns = 0;
    for (const std::uint32_t i : process.unplaced_tasks) {
      write_task(tracks, tracks.spans[i], next_ns);
      // Continue at the next whole microsecond, so that a viewer's rounding causes no overlap.
      next_ns =
          std::min(next_ns + tracks.spans[i].length_ns() / 1000 * 1000 + 1000, Tracks::longest_ns);
    }
    for (const std::uint32_t i : process.others) write_other(tracks, tracks.spans[i]);
  }

  // Perfetto expects Linux's numbering: thread ids are unique across processes, and the first
  // thread has the id of its process.
  void open_thread(const std::string& title) {
    write_metadata("thread_name", ++thread_, "name", title);
    write_metadata("thread_sort_index", thread_, "sort_index", thread_);
  }

  void write_metadata(std::string_view name, std::int64_t thread, std::string_view key,
                      const Value& value) {
    begin_line("M").member("name", name).member("pid", process_).member("tid", thread);
    json_.key("args").begin_object().member(key, value).end();
    end_event();
  }

  void write_task(const Tracks& tracks, const Span& span, std::int64_t start_ns) {
    begin_event("X", well_known::task, tracks.names.text(span.group), thread_, start_ns);
    json_.key("dur").raw(microseconds(span.length_ns()));
    write_arguments(tracks.row_of(span), "duration_unknown", span.has_duration() ? Value() : true);
    end_event();
  }

  // Writes an event that is no task, and leaves its layout to the viewer. It must not be an X
  // event, which would be taken for a task.
  void write_other(const Tracks& tracks, const Span& span) {
    const Row row = tracks.row_of(span);
    const std::string_view kind = tracks.names.text(span.kind);
    if (span.length_ns() == 0) {
      const auto name = optional_of<std::string_view>(row[name_at_]).value_or("");
      begin_event("i", kind, name.empty() ? kind : name, process_, span.start_ns);
      json_.member("s", "p");
      write_arguments(row, "group", tracks.names.value(span.group));
      return end_event();
    }
    const std::string id = fmt::format("{:#x}", ++async_id_);
    for (const bool is_start : {true, false}) {
      begin_event(is_start ? "b" : "e", kind, kind, process_,
                  is_start ? span.start_ns : span.end_ns());
      json_.key("id2").begin_object().member("local", id).end();
      if (is_start) write_arguments(row, "group", tracks.names.value(span.group));
      end_event();
    }
  }

  JsonWriter& begin_line(std::string_view phase) {
    line_ = std::exchange(separator_, ",\n");
    return json_.begin_object().member("ph", phase);
  }

  void begin_event(std::string_view phase, std::string_view category, std::string_view name,
                   std::int64_t thread, std::int64_t time_ns) {
    begin_line(phase).member("cat", category).member("name", name);
    json_.member("pid", process_).member("tid", thread).key("ts").raw(microseconds(time_ns));
  }

  // Writes the row's cells, after one member that is not among them. Null and false are left out.
  void write_arguments(const Row& row, std::string_view first_key, const Value& first) {
    json_.key("args").begin_object();
    if (!is_null(first)) json_.member(first_key, first);
    if (const std::string_view members = arguments_[row.number()]; !members.empty())
      json_.raw(members);
    json_.end();
  }

  void end_event() {
    json_.end();
    out_.write(line_);
  }

  bool is_one_run_;
  unsigned threads_;
  Output& out_;
  std::string_view separator_ = "\n";
  std::int64_t process_ = 0, thread_ = 0, async_id_ = 0;
  TextList arguments_;  // for each row, the members of its `args`, without the braces
  std::size_t name_at_ = 0;
  std::string line_;
  JsonWriter json_{line_};
};

}  // namespace

void render_trace(const Result& result, const Style& style, Output& out) {
  if (result.runs.empty()) return;
  out.write(R"({"traceEvents":[)");
  TraceWriter writer(result, style.threads, out);
  Strings runs;
  for (const RunResult& run : result.runs) runs.push_back(writer.write_run(run));
  out.write(fmt::format("\n],\n\"otherData\":{{\"runs\":[{}]}}}}\n", join(runs, ",\n")));
}

}  // namespace analyzer
