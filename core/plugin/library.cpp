#include "plugin/library.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <set>

#include <analyzer/abi/mapping.h>
#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "model/report_schemas.hpp"
#include "model/report_selection.hpp"
#include "plugin/abi_convert.hpp"
#include "plugin/search_path.hpp"

namespace analyzer {
namespace {

// These are open only in a worker.
int trapped_output = -1;  // the read end of the pipe that replaces standard output
int working_folder = -1;

// Returns the start of what the plugin has printed, or an empty string.
std::string printed_text() {
  if (trapped_output < 0) return {};
  std::cout.flush();
  static_cast<void>(std::fflush(stdout));
  std::array<char, 60> start{};
  const ssize_t count = ::read(trapped_output, start.data(), start.size());
  return {start.data(), count > 0 ? static_cast<std::size_t>(count) : 0};
}

// The host's options of interface version 1. This list never grows: a plugin's option wins over
// one that the host adds later.
bool is_reserved_option(std::string_view name) {
  return contains({"plugin", "plugin-dir", "report", "list-reports", "format", "output", "order-by",
                   "limit", "strict", "jobs", "in-process", "plugin-timeout", "max-memory", "help",
                   "version", "h", "j", "o"},
                  name);
}

void check_name(std::string_view what, std::string_view name, bool taken = false) {
  if (!is_plain_name(name)) {
    throw InterfaceViolation(
        fmt::format("the {} name '{}' is not made of letters, digits, '_' and '-'", what, name));
  }
  if (taken) throw InterfaceViolation(fmt::format("the {} name '{}' is taken", what, name));
}

// A descriptor's text does not come from an input, so invalid UTF-8 is the plugin's mistake.
std::string descriptor_text(analyzer_text text) {
  if (valid_utf8_length(view_of(text)) == text.size) return string_of(text);
  throw InterfaceViolation(
      fmt::format("'{}' in its descriptor: {}", message_text(text), must_be_utf8));
}

std::vector<OptionInfo> options_of(const analyzer_plugin& plugin) {
  std::vector<OptionInfo> options;
  std::set<std::string> seen;
  for_each_sized(plugin.options, plugin.option_count, [&](const analyzer_option& option) {
    const auto has = [&](unsigned flag) { return (option.flags & flag) != 0; };
    options.push_back({descriptor_text(option.name), split(descriptor_text(option.aliases), ','),
                       descriptor_text(option.value_name),
                       split(descriptor_text(option.choices), ','), descriptor_text(option.help),
                       has(ANALYZER_OPTION_IMPLIES_CLASSIC), has(ANALYZER_OPTION_NAMES_INPUT),
                       has(ANALYZER_OPTION_OUTPUT_PATH), has(ANALYZER_OPTION_IGNORED),
                       has(ANALYZER_OPTION_OWN_OUTPUT_ONLY)});
    for (const std::string& name : spellings_of(options.back())) {
      check_name("option", name, is_reserved_option(name) || !seen.insert(name).second);
    }
  });
  return options;
}

std::vector<ReportInfo> reports_of(const analyzer_plugin& plugin) {
  std::vector<ReportInfo> reports;
  for_each_sized(plugin.reports, plugin.report_count, [&](const analyzer_report& report) {
    const std::string name = descriptor_text(report.name);
    check_name("report", name, is_reserved_report(name) || find_named(reports, name) != nullptr);
    reports.push_back(
        {name, descriptor_text(report.title), (report.flags & ANALYZER_REPORT_HAS_CLASSIC) != 0});
  });
  return reports;
}

// Rewords the dynamic loader's message, which begins with the file that is at fault.
std::string load_problem(std::string_view message, const std::string& path) {
  if (!message.starts_with(path + ": ")) return fmt::format("it lacks a dependency: {}", message);
  message.remove_prefix(path.size() + 2);
  const bool lacks_symbol = message.starts_with("undefined symbol");
  return fmt::format(
      "{}: {}", lacks_symbol ? "it lacks a dependency" : "it is no shared library for this machine",
      message);
}

}  // namespace

void isolate_plugins() {
  working_folder = ::open(".", O_PATH | O_CLOEXEC);
  // The pipe must not block, or a plugin that prints a lot would seem to hang.
  int ends[2];
  if (::pipe2(ends, O_NONBLOCK) != 0) throw errno_error("a worker's standard output");
  ::dup2(ends[1], STDOUT_FILENO);
  ::close(ends[1]);
  trapped_output = ends[0];
}

void run_plugin_code(Activity& activity, Step step, const std::function<void()>& code) {
  activity.step_start = Activity::Time::now();
  activity.step = step;
  std::optional<std::string> thrown;
  try {
    code();
  } catch (const std::exception& error) {
    thrown = fmt::format("threw an exception: {}", error.what());
  } catch (...) {
    thrown = "threw an exception";
  }
  const std::string printed = printed_text();
  // Restore the working folder, since the other inputs' paths may be relative.
  if (working_folder >= 0 && ::fchdir(working_folder) != 0) throw errno_error("the working folder");
  activity.step = Step::host;
  if (thrown) throw PluginViolation(Fault::mistake, *thrown);
  if (printed.empty()) return;
  throw PluginViolation(Fault::breakdown, fmt::format("printed to standard output ('{}')",
                                                      printed.substr(0, printed.find('\n'))));
}

void Library::load(const std::string& library, Activity& activity) {
  // Bind symbols now, or a missing one would end the process in the middle of a run. Never unload
  // the library, since that would run its code outside the watchdog.
  const auto flags =
      static_cast<boost::dll::load_mode::type>(RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  std::error_code error;
  run_plugin_code(activity, Step::quick_call, [&] { handle_.load(library, error, flags); });
  if (error) {
    const char* reason = ::dlerror();  // the error code says nothing useful
    throw std::runtime_error(reason ? load_problem(reason, library) : "it is no shared library");
  }
}

const analyzer_plugin* Library::describe_library(const std::string& path, Activity& activity) {
  load(path, activity);
  if (!handle_.has(descriptor_symbol)) {
    throw InterfaceViolation(
        fmt::format("it is no plugin: it lacks the symbol {}", descriptor_symbol));
  }
  const analyzer_plugin* given = nullptr;
  run_plugin_code(activity, Step::quick_call,
                  [&] { given = handle_.get<const analyzer_plugin*()>(descriptor_symbol)(); });
  return given;
}

const analyzer_plugin* Library::describe_mapping(const std::string& path, Activity& activity,
                                                 bool checks_all) {
  if (!std::filesystem::exists(mapping_library()))
    throw std::runtime_error("the installation lacks " + mapping_library().string());
  load(mapping_library(), activity);
  const auto describe =
      handle_.get<decltype(analyzer_mapping_descriptor)>("analyzer_mapping_descriptor");
  const std::string text = read_file(path);
  const analyzer_plugin* given = nullptr;
  analyzer_text problem{};
  run_plugin_code(activity, Step::quick_call, [&] {
    given =
        describe(to_abi(path), to_abi(text), checks_all ? ANALYZER_MAPPING_CHECK_ALL : 0, &problem);
  });
  if (!given) throw std::runtime_error(problem.size > 0 ? message_text(problem) : not_a_mapping);
  return given;
}

Library::Library(const std::string& path, Activity& activity, bool checks_all) {
  descriptor_ = read_sized(is_mapping_file(path) ? describe_mapping(path, activity, checks_all)
                                                 : describe_library(path, activity));
  if (descriptor_.interface_version < 1 ||
      descriptor_.interface_version > ANALYZER_INTERFACE_VERSION) {
    throw InterfaceViolation(fmt::format("it needs interface version {}, and this analyzer has {}",
                                         descriptor_.interface_version,
                                         ANALYZER_INTERFACE_VERSION));
  }
  if (!descriptor_.probe || !descriptor_.parse) throw InterfaceViolation("it lacks probe or parse");
  check_name("plugin", view_of(descriptor_.name));
  info_ = {.path = path,
           .name = descriptor_text(descriptor_.name),
           .version = descriptor_text(descriptor_.version),
           .vendor = descriptor_text(descriptor_.vendor),
           .summary = descriptor_text(descriptor_.summary),
           .usage = descriptor_text(descriptor_.usage),
           .has_classic = (descriptor_.flags & ANALYZER_PLUGIN_HAS_CLASSIC) != 0,
           .has_locate = descriptor_.locate != nullptr,
           .has_tune = descriptor_.tune != nullptr,
           .has_write_settings = descriptor_.write_settings != nullptr,
           .options = options_of(descriptor_),
           .reports = reports_of(descriptor_),
           .completed_by = descriptor_text(descriptor_.completed_by)};
}

}  // namespace analyzer
