// A plugin with the defect that $DEFECT names. It uses the C interface directly, so that no SDK
// catches its faults. Its format is the text of `sound`. It never fails on a file named "good".
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include <analyzer/abi/plugin.h>

namespace {

constexpr std::string_view mark = "faulty\n";
constexpr std::string_view sound = "faulty\n1234567890\n";

std::string_view defect() {
  const char* named = std::getenv("DEFECT");
  return named ? named : "";
}

analyzer_text text(std::string_view view) { return {view.data(), view.size()}; }

[[noreturn]] void eat_memory() {
  std::vector<std::string> kept;
  while (kept.size() < 2000) kept.emplace_back(1 << 20, 'x');
  while (true) ::pause();
}

// If the defect has the form "MOMENT DEED" and this is its moment, does the deed.
void misbehave_at(const std::string& moment) {
  if (!defect().starts_with(moment + " ")) return;
  const std::string_view deed = defect().substr(moment.size() + 1);
  if (deed == "crash") {
    static_cast<void>(std::signal(SIGSEGV, SIG_DFL));  // in place of a sanitizer's handler
    static_cast<void>(std::raise(SIGSEGV));
  }
  if (deed == "abort") std::abort();
  if (deed == "exit") std::exit(0);
  if (deed == "throw") throw std::out_of_range("oops");
  if (deed == "print") std::cout << "chatter";
  if (deed == "flood") std::cout << "chatter\n" << std::string(1 << 20, 'x');
  if (deed == "alarm") ::ualarm(400'000, 0);
  if (deed == "wander" && ::chdir("/") != 0) std::abort();
  if (deed == "fork") {
    // The child outlives the crash, and ends when the program does.
    const pid_t program = ::getppid();
    if (::fork() != 0) std::abort();
    while (::kill(program, 0) == 0) ::usleep(10'000);
    ::_exit(0);
  }
  if (deed == "spawn") {
    if (::fork() == 0) {
      std::ofstream("spawned").close();
      ::sleep(30);
      ::_exit(0);
    }
    while (true) ::pause();
  }
  if (deed == "tidy") ::unlink("logs/a");
  if (deed == "eat") eat_memory();
  while (deed == "hang") ::pause();
}

[[maybe_unused]] const bool loaded = (misbehave_at("load"), true);

std::string content_of(const analyzer_host* host, analyzer_call* call, const analyzer_entry* file) {
  analyzer_stream* stream = nullptr;
  std::string content(100, 0);
  std::size_t count = 0;
  if (host->input->open(call, file, ANALYZER_OPEN_BINARY, &stream) == ANALYZER_OK) {
    host->input->read(stream, content.data(), content.size(), &count);
  }
  host->input->close(stream);
  return content.substr(0, count);
}

bool is_named(const analyzer_host* host, const analyzer_entry* entry, std::string_view wanted) {
  const analyzer_text name = host->input->name(entry);
  return std::string_view(name.data, name.size) == wanted;
}

// Makes a unit of each claimed file, except a file named "dropped".
analyzer_status locate(const analyzer_host* host, analyzer_call* call, const analyzer_claim* claims,
                       std::size_t count) {
  for (const analyzer_claim* claim = claims; claim != claims + count; ++claim) {
    if (is_named(host, claim->entry, "bad")) misbehave_at("locate");
    if (!is_named(host, claim->entry, "dropped")) host->add_unit(call, &claim->entry, 1);
  }
  return ANALYZER_OK;
}

std::int32_t probe(const analyzer_host* host, analyzer_call* call, const analyzer_entry* entry) {
  if (host->input->is_folder(entry) || defect() == "shy") return 0;
  misbehave_at("probe");
  if (is_named(host, entry, "bad")) misbehave_at("glance");
  while (defect() == "rereads") content_of(host, call, entry);
  const std::string content = content_of(host, call, entry);
  if (defect() == "greedy") return 1000;
  if (defect() == "takes traces" && content.starts_with("{\"traceEvents\"")) return 100;
  return content.starts_with(mark) ? ANALYZER_CONFIDENCE_CERTAIN : 0;
}

void break_rule(const analyzer_host* host, analyzer_run* run) {
  analyzer_sink* sink = host->event->sink(run);
  const analyzer_name task = host->event->intern(run, text("task"));
  analyzer_event events[2] = {{.size = sizeof events[0], .kind = task}, {.size = 8}};
  if (defect() == "null run") host->event->intern(nullptr, text("a"));
  if (defect() == "null entry") host->input->name(nullptr);
  if (defect() == "null text") host->event->intern(run, {nullptr, 3});
  if (defect() == "text length") host->event->intern(run, {"a", static_cast<std::size_t>(-1)});
  if (defect() == "event count") host->event->add_events(sink, events, std::size_t{1} << 40);
  if (defect() == "stride") host->event->add_events(sink, events, 2);
  if (defect() == "table id") host->report->add_rows(sink, 9, nullptr, 0);
  if (defect() == "struct size") events[0].size = 0;
  if (defect() == "group id") events[0].group = 99;
  if (defect() == "status") events[0].status = 99;
  host->event->add_events(sink, events, 1);
}

void use_latin1(const analyzer_host* host, analyzer_run* run) {
  const analyzer_text odd = text("caf\xe9");
  const analyzer_name name = host->event->intern(run, odd);
  const analyzer_metric metric{sizeof metric, odd, odd, odd, ANALYZER_TYPE_INTEGER};
  const analyzer_measure measure{host->metric->declare(run, &metric), {ANALYZER_TYPE_INTEGER, {1}}};
  const analyzer_attribute attribute{name, name};
  const analyzer_event event{sizeof event, name, name,       name, name,     odd, {}, {}, 0,
                             name,         0,    &attribute, 1,    &measure, 1};
  const analyzer_run_info info{.size = sizeof info, .name = odd, .cause = odd};
  const analyzer_problem problem{.size = sizeof problem, .cause = odd, .detail = odd};
  host->event->add_events(host->event->sink(run), &event, 1);
  host->event->describe_run(run, &info);
  host->event->set_setting(run, odd, odd);
  host->warn(host->event->sink(run), &problem);
}

// Returns 0, unless the defect makes the figure vary from run to run.
std::int64_t figure(const analyzer_host* host, analyzer_run* run) {
  static std::int64_t calls = 0;
  if (defect() == "pid") return ::getpid();
  if (defect() == "state") return ++calls;
  if (defect() != "threads") return 0;
  bool elsewhere = false;
  const auto* parallel =
      static_cast<const analyzer_parallel_api*>(host->ability(text(ANALYZER_ABILITY_PARALLEL)));
  const auto work = [](void* flag, std::size_t, analyzer_sink*) -> analyzer_status {
    ::usleep(5000);
    if (::syscall(SYS_gettid) != ::getpid())
      __atomic_store_n(static_cast<bool*>(flag), true, __ATOMIC_RELAXED);
    return ANALYZER_OK;
  };
  parallel->parallel_for(host->event->sink(run), 8, work, &elsewhere);
  return elsewhere ? 1 : 0;
}

void write_table(const analyzer_host* host, analyzer_run* run) {
  const analyzer_column columns[] = {
      {sizeof columns[0], text(defect() == "latin1" ? "caf\xe9" : "a"), {}, ANALYZER_TYPE_INTEGER},
      {sizeof columns[0], text("b"), {}, ANALYZER_TYPE_INTEGER}};
  const analyzer_type type = defect() == "cell type" ? ANALYZER_TYPE_REAL : ANALYZER_TYPE_INTEGER;
  const analyzer_value cells[] = {{type, {figure(host, run)}}, {}};
  const analyzer_text report = text(defect() == "undeclared" ? "other" : "figures");
  host->report->add_rows(host->event->sink(run), host->report->open_table(run, report, columns, 2),
                         cells, defect() == "short row" ? 1 : 2);
}

analyzer_status parse(const analyzer_host* host, analyzer_call* call,
                      const analyzer_entry* const* entries, std::size_t /*count*/) {
  // The defect "spoils" acts like a corrupted heap: the crash comes on the next input.
  static bool spoiled = false;
  if (spoiled) std::abort();
  spoiled = defect() == "spoils";

  if (!is_named(host, entries[0], "good")) misbehave_at("parse");
  const std::string content = content_of(host, call, entries[0]);
  if (content != sound) {
    misbehave_at(content.empty() ? "empty" : sound.starts_with(content) ? "cut" : "corrupt");
  }
  if (defect() == "mute") return ANALYZER_UNUSABLE;
  analyzer_run* run = host->event->open_run(call);
  break_rule(host, run);
  if (defect() == "latin1") use_latin1(host, run);
  if (defect() != "no table") write_table(host, run);
  return ANALYZER_OK;
}

}  // namespace

const analyzer_plugin* analyzer_plugin_descriptor() {
  misbehave_at("describe");
  static const analyzer_report report{sizeof report, text("figures"), text("Two figures")};
  static const analyzer_plugin plugin{
      .size = sizeof plugin,
      .interface_version = ANALYZER_INTERFACE_VERSION,
      .name = text("faulty"),
      .version = text(defect() == "latin1 version" ? "caf\xe9" : "1"),
      .summary = text(defect() == "no summary" ? "" : "Fails on request"),
      .reports = &report,
      .report_count = 1,
      .probe = probe,
      .parse = parse,
      .locate = defect().starts_with("locate") ? locate : nullptr};
  return &plugin;
}
