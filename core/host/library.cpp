#include "library.hpp"

#include <dlfcn.h>

#include <cctype>
#include <set>

#include <fmt/format.h>

#include "abi_convert.hpp"
#include "common_reports.hpp"

namespace analyzer {
namespace {

constexpr const char* descriptor_symbol = "analyzer_plugin_descriptor";

// The host's options of interface version 1. This list never grows: a plugin's option wins over
// one that the host adds later.
bool is_reserved_option(std::string_view name) {
  return contains({"plugin", "plugin-dir", "report", "list-reports", "format", "output", "order-by",
                   "limit", "strict", "jobs", "in-process", "help", "version", "h", "j", "o"},
                  name);
}

void check_name(std::string_view what, std::string_view name, bool taken = false) {
  const bool plain = std::ranges::all_of(
      name, [](unsigned char each) { return std::isalnum(each) || each == '_' || each == '-'; });
  if (name.empty() || name.starts_with('-') || !plain) {
    throw PluginFault(
        fmt::format("the {} name '{}' is not made of letters, digits, '_' and '-'", what, name));
  }
  if (taken) throw PluginFault(fmt::format("the {} name '{}' is taken", what, name));
}

std::vector<OptionInfo> options_of(const analyzer_plugin& plugin) {
  std::vector<OptionInfo> options;
  std::set<std::string> seen;
  for_each_sized(plugin.options, plugin.option_count, [&](const analyzer_option& option) {
    const auto has = [&](unsigned flag) { return (option.flags & flag) != 0; };
    options.push_back({string_of(option.name), split(view_of(option.aliases), ','),
                       string_of(option.value_name), split(view_of(option.choices), ','),
                       string_of(option.help), has(ANALYZER_OPTION_IMPLIES_CLASSIC),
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
    const std::string name = string_of(report.name);
    check_name("report", name, is_reserved_report(name) || find_named(reports, name) != nullptr);
    reports.push_back(
        {name, string_of(report.title), (report.flags & ANALYZER_REPORT_HAS_CLASSIC) != 0});
  });
  return reports;
}

}  // namespace

Library::Library(const std::string& path) {
  // Bound now: with lazy binding, a missing symbol would end the process in the middle of a run.
  std::error_code error;
  handle_.load(path, error, boost::dll::load_mode::rtld_now | boost::dll::load_mode::rtld_local);
  if (error) {
    const char* reason = ::dlerror();  // the error code says nothing useful
    throw std::runtime_error(reason ? reason : "it is no shared library");
  }
  if (!handle_.has(descriptor_symbol)) {
    throw PluginFault(fmt::format("it is no plugin: it lacks the symbol {}", descriptor_symbol));
  }
  descriptor_ = read_sized(handle_.get<const analyzer_plugin*()>(descriptor_symbol)());
  if (descriptor_.interface_version < 1 ||
      descriptor_.interface_version > ANALYZER_INTERFACE_VERSION) {
    throw PluginFault(fmt::format("it needs interface version {}, and this analyzer has {}",
                                  descriptor_.interface_version, ANALYZER_INTERFACE_VERSION));
  }
  if (!descriptor_.probe || !descriptor_.parse) throw PluginFault("it lacks probe or parse");
  check_name("plugin", view_of(descriptor_.name));
  info_ = {.path = path,
           .name = string_of(descriptor_.name),
           .version = string_of(descriptor_.version),
           .vendor = string_of(descriptor_.vendor),
           .summary = string_of(descriptor_.summary),
           .usage = string_of(descriptor_.usage),
           .has_classic = (descriptor_.flags & ANALYZER_PLUGIN_HAS_CLASSIC) != 0,
           .has_locate = descriptor_.locate != nullptr,
           .options = options_of(descriptor_),
           .reports = reports_of(descriptor_)};
}

}  // namespace analyzer
