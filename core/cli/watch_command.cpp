// The default command under --watch. It shows each result of the watcher on the terminal, in a pipe
// or in the user's file, and then the final result as the command does without --watch.
#include <poll.h>
#include <unistd.h>

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "base/secrets.hpp"
#include "cli/live_display.hpp"
#include "cli/output_writer.hpp"
#include "engine/watcher.hpp"
#include "input/pipe_entry.hpp"
#include "render/text/screen.hpp"

namespace analyzer {
namespace {

using namespace std::chrono_literals;
using SteadyClock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds poll_interval = 500ms;
constexpr const char* no_known_end =
    "The log does not say whether the job has ended, so end the watch with Ctrl-C. "
    "Then run analyzer without --watch for the final result.";

struct Remark {
  std::string level, text;

  bool operator==(const Remark&) const = default;
};

bool has_unknown_end(const Result& result) {
  return std::ranges::any_of(result.runs, [](const RunResult& run) {
    return run.live && run.live->state == RunState::unknown;
  });
}

// While there is no run, the errors only say what the watch is waiting for.
std::vector<Remark> remarks_on(const Result& result) {
  std::vector<Remark> remarks;
  if (result.runs.empty()) return remarks;
  for (const InputError& error : result.errors) remarks.push_back({"error", error.message});
  for (const RunResult& run : result.runs) {
    for (const std::string& warning : run.warnings) remarks.push_back({"warning", warning});
  }
  for (const std::string& warning : result.warnings) remarks.push_back({"warning", warning});
  return remarks;
}

std::string waiting_sentence(const Context& context) {
  return masked(fmt::format("No run has begun in {} yet.", list_in_prose(context.operands)));
}

// Waits for the next poll. Returns false if nobody reads standard output any more, as after `head`.
bool rest(bool writes_to_standard_output) {
  pollfd output{writes_to_standard_output ? STDOUT_FILENO : -1, 0, 0};
  return ::poll(&output, 1, static_cast<int>(poll_interval.count())) <= 0;
}

class Watch {
 public:
  Watch(const Context& context, const Destination& destination)
      : context_(context),
        destination_(destination),
        watcher_(context.engine, make_request(context, destination, context.operands)) {
    if (!destination.path && is_for_people() && can_redraw_standard_output()) display_.emplace();
  }

  ExitCode run() {
    // Ctrl-C is an ordinary way to end a watch, so it needs no message.
    print_on_interrupt("");
    for (Watcher::News news = watcher_.poll(); news != Watcher::News::end; news = watcher_.poll()) {
      context_.progress.disable();
      show(news == Watcher::News::new_result);
      if (!rest(!destination_.path)) return exit_done;
    }
    Result result = watcher_.final_result();
    print_on_interrupt(std::nullopt);
    display_.reset();
    if (has_printed_) print("\n");
    return write_result(context_, destination_, std::move(result));
  }

 private:
  // One result after another would not be valid in the other formats.
  bool is_for_people() const { return contains({"text", "classic"}, destination_.format.name); }

  void show(bool is_new) {
    has_result_ = has_result_ || is_new;
    if (!has_result_) return;
    if (context_.line.gate.severity && has_unknown_end(watcher_.result())) {
      throw UsageError("the log does not say when the job ends, so --watch cannot judge --fail-on");
    }
    if (display_) return redraw(is_new);
    if (!destination_.path && !is_for_people() && has_unknown_end(watcher_.result())) {
      throw UsageError(fmt::format(
          "the log does not say when the job ends, so --watch needs -o for the format {}",
          destination_.format.name));
    }
    if (is_new && destination_.path && !watcher_.result().runs.empty()) rewrite_file();
    if (is_new) print_new_remarks();
    if (!destination_.path && is_for_people()) print_in_turn(is_new);
  }

  std::string rendered(const Result& result, std::optional<std::size_t> height = {}) const {
    std::string text;
    Output out(&text, ::isatty(STDOUT_FILENO) != 0);
    Style style = style_of(context_, destination_, out);
    style.height = height;
    destination_.format.render(result, style, out);
    return text;
  }

  void redraw(bool is_new) {
    // A summary of very many groups is slow to draw, and then its clocks tick less often.
    constexpr double pause_per_drawing_time = 200;
    if (!is_new && SteadyClock::now() < next_drawing_) return;
    const auto cpu_before = cpu_time_used();
    display_->show(watcher_.result().runs.empty() ? waiting_screen()
                                                  : rendered(watcher_.result(), terminal_height()),
                   footer());
    next_drawing_ =
        SteadyClock::now() + std::chrono::duration_cast<SteadyClock::duration>(
                                 (cpu_time_used() - cpu_before) * pause_per_drawing_time);
  }

  std::string waiting_screen() const {
    std::string text;
    Output out(&text, true);
    const Screen screen(style_for(out), out);
    screen.paragraph(waiting_sentence(context_));
    // The advice after an error's first sentence is for an input that will stay as it is.
    for (const InputError& error : watcher_.result().errors)
      screen.footnote(masked(error.message.substr(0, error.message.find(". "))));
    return text;
  }

  std::string footer() const {
    std::string text;
    Output out(&text, true);
    const Screen screen(style_for(out), out);
    const auto next = watcher_.time_to_next_reading();
    std::string status =
        has_unknown_end(watcher_.result()) ? no_known_end : "Ctrl-C ends the watch.";
    if (next > 2s)
      status = fmt::format("The next update is in {:.0f} s. {}", next->count(), status);
    screen.paragraph(status, Colour::dim);
    const std::vector<Remark> remarks = remarks_on(watcher_.result());
    if (remarks.empty()) return text;
    const std::string more =
        remarks.size() > 1 ? fmt::format(" (and {} more)", remarks.size() - 1) : "";
    screen.paragraph(fmt::format("{}: {}{}", remarks[0].level, masked(remarks[0].text), more),
                     Colour::yellow);
    return text;
  }

  void print_new_remarks() {
    const Result& result = watcher_.result();
    std::vector<Remark> remarks = remarks_on(result);
    if (result.runs.empty()) {
      remarks.push_back({"note", waiting_sentence(context_)});
    } else if (destination_.path) {
      remarks.push_back(
          {"note", fmt::format("{} is rewritten whenever the log changes.", *destination_.path)});
    } else if (!is_for_people()) {
      remarks.push_back({"note", "The result follows when the job has ended."});
    }
    if (has_unknown_end(result)) remarks.push_back({"note", no_known_end});
    for (const Remark& remark : remarks) {
      if (std::ranges::find(last_remarks_, remark) == last_remarks_.end())
        say(remark.level, remark.text);
    }
    last_remarks_ = std::move(remarks);
  }

  // The pauses grow with the job's age, so that a long job does not flood the log of a CI system.
  void print_in_turn(bool is_new) {
    if (is_new && has_changed_apart_from_clocks()) {
      unprinted_ = (has_printed_ ? "\n" : "") + rendered(watcher_.result());
      print_on_interrupt(unprinted_);
    }
    const SteadyClock::time_point now = SteadyClock::now();
    if (unprinted_.empty() || now < next_drawing_) return;
    print_on_interrupt("");
    Output out;
    out.write_trusted(std::exchange(unprinted_, {}));
    out.commit();
    has_printed_ = true;
    next_drawing_ = now + std::min<SteadyClock::duration>((now - start_) / 10, 60s);
  }

  bool has_changed_apart_from_clocks() {
    Result result = watcher_.result();
    for (RunResult& run : result.runs) {
      if (run.live) run.live->silent_ns = run.live->since_latest_ns = 0;
    }
    const std::string text = rendered(result);
    return !text.empty() && std::exchange(last_without_clocks_, text) != text;
  }

  void rewrite_file() {
    Result result = watcher_.result();
    if (context_.line.reports.empty() &&
        contains({"json", "markdown", "html"}, destination_.format.name) &&
        !destination_.is_folder) {
      for (RunResult& run : result.runs) {
        if (!run.live) continue;
        const std::vector<Table> tables = live_tables(*run.live);
        run.reports.insert(run.reports.begin(), tables.begin(), tables.end());
      }
    }
    write_files(context_, destination_, result);
    watcher_.ignore_own_output(destination_.path.value_or(""));
  }

  const Context& context_;
  const Destination& destination_;
  Watcher watcher_;
  std::optional<LiveDisplay> display_;
  bool has_result_ = false;
  bool has_printed_ = false;
  std::string unprinted_, last_without_clocks_;
  std::vector<Remark> last_remarks_;
  const SteadyClock::time_point start_ = SteadyClock::now();
  SteadyClock::time_point next_drawing_;
};

}  // namespace

ExitCode watch_job(const Context& context) {
  if (context.operands.empty()) throw UsageError("--watch needs an INPUT: the job's log or folder");
  for (const std::string& input : context.operands) {
    if (!is_pipe(input)) continue;
    throw UsageError(fmt::format("--watch needs a file or folder, since {} can be read only once",
                                 display_path(input)));
  }
  const Destination destination = choose_destination(context, ResultKind::runs);
  return Watch(context, destination).run();
}

}  // namespace analyzer
