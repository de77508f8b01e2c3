#include "plugin/library.hpp"

#include <dlfcn.h>

#include <set>

#include <fmt/format.h>

#include "model/report_schemas.hpp"
#include "model/report_selection.hpp"
#include "plugin/abi_convert.hpp"
#include "plugin/plugin_code.hpp"

namespace analyzer {
namespace {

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

// The descriptor's texts come from no input, so there is nothing to forgive.
std::string described(analyzer_text text) {
  if (valid_utf8_length(view_of(text)) == text.size) return string_of(text);
  throw InterfaceViolation(
      fmt::format("'{}' in its descriptor: {}", message_text(text), must_be_utf8));
}

std::vector<OptionInfo> options_of(const analyzer_plugin& plugin) {
  std::vector<OptionInfo> options;
  std::set<std::string> seen;
  for_each_sized(plugin.options, plugin.option_count, [&](const analyzer_option& option) {
    const auto has = [&](unsigned flag) { return (option.flags & flag) != 0; };
    options.push_back({described(option.name), split(described(option.aliases), ','),
                       described(option.value_name), split(described(option.choices), ','),
                       described(option.help), has(ANALYZER_OPTION_IMPLIES_CLASSIC),
                       has(ANALYZER_OPTION_NAMES_INPUT), has(ANALYZER_OPTION_OUTPUT_PATH),
                       has(ANALYZER_OPTION_IGNORED), has(ANALYZER_OPTION_OWN_OUTPUT_ONLY)});
    for (const std::string& name : spellings_of(options.back())) {
      check_name("option", name, is_reserved_option(name) || !seen.insert(name).second);
    }
  });
  return options;
}

std::vector<ReportInfo> reports_of(const analyzer_plugin& plugin) {
  std::vector<ReportInfo> reports;
  for_each_sized(plugin.reports, plugin.report_count, [&](const analyzer_report& report) {
    const std::string name = described(report.name);
    check_name("report", name, is_reserved_report(name) || find_named(reports, name) != nullptr);
    reports.push_back(
        {name, described(report.title), (report.flags & ANALYZER_REPORT_HAS_CLASSIC) != 0});
  });
  return reports;
}

// From the loader's message, which begins with the file that is at fault.
std::string load_problem(std::string_view message, const std::string& path) {
  if (!message.starts_with(path + ": ")) return fmt::format("it lacks a dependency: {}", message);
  message.remove_prefix(path.size() + 2);
  const bool wants_more = message.starts_with("undefined symbol");
  return fmt::format(
      "{}: {}", wants_more ? "it lacks a dependency" : "it is no shared library for this machine",
      message);
}

}  // namespace

Library::Library(const std::string& path, Activity& activity) {
  // Bound now: with lazy binding, a missing symbol would end the process in the middle of a run.
  // Never unloaded, since that would run its code once more, unwatched.
  const auto flags =
      static_cast<boost::dll::load_mode::type>(RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  std::error_code error;
  run_plugin_code(activity, Step::quick_call, [&] { handle_.load(path, error, flags); });
  if (error) {
    const char* reason = ::dlerror();  // the error code says nothing useful
    throw std::runtime_error(reason ? load_problem(reason, path) : "it is no shared library");
  }
  if (!handle_.has(descriptor_symbol)) {
    throw InterfaceViolation(
        fmt::format("it is no plugin: it lacks the symbol {}", descriptor_symbol));
  }
  const analyzer_plugin* given = nullptr;
  run_plugin_code(activity, Step::quick_call,
                  [&] { given = handle_.get<const analyzer_plugin*()>(descriptor_symbol)(); });
  descriptor_ = read_sized(given);
  if (descriptor_.interface_version < 1 ||
      descriptor_.interface_version > ANALYZER_INTERFACE_VERSION) {
    throw InterfaceViolation(fmt::format("it needs interface version {}, and this analyzer has {}",
                                         descriptor_.interface_version,
                                         ANALYZER_INTERFACE_VERSION));
  }
  if (!descriptor_.probe || !descriptor_.parse) throw InterfaceViolation("it lacks probe or parse");
  check_name("plugin", view_of(descriptor_.name));
  info_ = {.path = path,
           .name = described(descriptor_.name),
           .version = described(descriptor_.version),
           .vendor = described(descriptor_.vendor),
           .summary = described(descriptor_.summary),
           .usage = described(descriptor_.usage),
           .has_classic = (descriptor_.flags & ANALYZER_PLUGIN_HAS_CLASSIC) != 0,
           .has_locate = descriptor_.locate != nullptr,
           .options = options_of(descriptor_),
           .reports = reports_of(descriptor_)};
}

}  // namespace analyzer
