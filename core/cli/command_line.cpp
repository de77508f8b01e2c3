#include "cli/command_line.hpp"

#include <limits>
#include <map>

#include <analyzer/sdk/text.hpp>
#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/parse_units.hpp"
#include "reports/slice/slice.hpp"

namespace analyzer {
namespace {

namespace po = boost::program_options;

// All the values that were given for each option, by the option's main name.
using GivenValues = std::map<std::string, Strings>;
using OptionsBySpelling = std::map<std::string, OptionInfo>;

// Parses "30", "1.5s", "200ms", "5m" or "2h" as seconds. 0 means no limit.
double timeout_of(const std::string& text) {
  const auto seconds = amount_of(text, {{"", 1}}) ? parse_seconds(text + "s") : parse_seconds(text);
  if (!seconds) throw UsageError("--plugin-timeout: '" + text + "' is no time such as 30s or 5m");
  return *seconds == 0 ? std::numeric_limits<double>::infinity() : *seconds;
}

double price_of(const std::string& text) {
  const auto price = amount_of(text, {{"", 1}});
  if (!price) throw UsageError("--price: '" + text + "' is no price of a core-hour, such as 0.04");
  return *price;
}

std::int64_t count_of(const std::string& option, const std::string& text, std::int64_t least,
                      std::int64_t most = INT64_MAX) {
  const auto count = sdk::whole_number(text);
  if (count && *count >= least && *count <= most) return *count;
  throw UsageError(fmt::format("--{}: '{}' is no whole number from {} {}", option, text, least,
                               count > most ? fmt::format("to {}", most) : "up"));
}

// Parses "500M", "500MB", "1.5GiB" or a bare number as bytes. 0 means no limit.
std::uint64_t size_of(const std::string& option, const std::string& text) {
  const auto bytes = bytes_of(text);
  if (bytes == 0 || bytes > 0x1p63) return UINT64_MAX;
  // A size below 1M almost certainly lacks its unit.
  if (!bytes || *bytes < 1 << 20) {
    throw UsageError("--" + option + ": '" + text + "' is no size from 1M up, such as 500M or 4G");
  }
  return static_cast<std::uint64_t>(*bytes);
}

// Old tools write long options with one dash, so "-name" means "--name", and "-o" is the long
// option "o". A short option therefore cannot be joined to its value, except in the usual "-j4".
std::string with_two_dashes(const std::string& argument) {
  if (argument.size() < 2 || argument[0] != '-' || argument[1] == '-') return argument;
  const bool glued_jobs = argument.size() > 2 && argument[1] == 'j' &&
                          argument.find_first_not_of("0123456789", 2) == std::string::npos;
  return glued_jobs ? "--jobs=" + argument.substr(2) : "-" + argument;
}

// Rewrites "-name value" as "--name=value", so that Boost never takes an option for a value.
Strings normalised(const Strings& arguments, const OptionsBySpelling& options) {
  Strings result;
  for (auto each = arguments.begin(); each != arguments.end(); ++each) {
    if (*each == "--") {
      result.insert(result.end(), each, arguments.end());
      break;
    }
    std::string& argument = result.emplace_back(with_two_dashes(*each));
    if (!argument.starts_with("--")) continue;
    const auto known = options.find(argument.substr(2));
    if (known == options.end() || known->second.value_name.empty()) continue;
    const std::string& typed = *each;
    if (++each == arguments.end() || each->empty() || each->starts_with("--")) {
      throw UsageError(fmt::format("{} needs a value: {}", typed, known->second.value_name));
    }
    argument += "=" + *each;
  }
  return result;
}

std::vector<po::option> parse_arguments(const Strings& arguments,
                                        const po::options_description& description) {
  namespace style = po::command_line_style;
  try {
    return po::command_line_parser(arguments)
        .options(description)
        .style(style::allow_long | style::long_allow_adjacent | style::long_allow_next)
        .allow_unregistered()
        .run()
        .options;
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
}

std::string unknown_option_message(const std::string& typed, const OptionsBySpelling& known,
                                   const std::vector<PluginInfo>& plugins) {
  Strings candidates;
  for (const auto& [spelling, option] : known) {
    if (spelling.size() > 1) candidates.push_back(spelling);
  }
  std::map<std::string, Strings> needed_flags;
  for (const PluginInfo& plugin : plugins) {
    for (const OptionInfo& option : plugin.options) {
      for (const std::string& spelling : spellings_of(option)) {
        candidates.push_back(spelling);
        needed_flags[spelling].push_back("--plugin=" + plugin.name);
      }
    }
  }
  if (needed_flags.contains(typed)) {
    return fmt::format("--{} is a plugin's option: it needs {}", typed,
                       join(needed_flags[typed], " or "));
  }
  const std::string near = nearest_word(typed, candidates);
  const std::string unknown =
      fmt::format("unknown option '{}{}'", typed.size() == 1 ? "-" : "--", typed);
  if (near.empty()) return unknown + "; see `analyzer --help`";
  const bool is_usable = near.size() > 1 && known.contains(near);
  return fmt::format("{}; did you mean '--{}'{}?", unknown, near,
                     is_usable ? "" : ", with " + join(needed_flags[near], " or "));
}

// Parses "total_ns", "total_ns:desc" or "-total_ns".
SortKey sort_key(const std::string& text) {
  if (text.ends_with(":desc")) return {text.substr(0, text.rfind(':')), true};
  if (text.ends_with(":asc")) return {text.substr(0, text.rfind(':')), false};
  return text.starts_with('-') ? SortKey{text.substr(1), true} : SortKey{text, false};
}

InputLimits limits_in(const OptionValues& given) {
  InputLimits limits;
  for (const auto& [name, value] : given) {
    if (name == "max-nesting")
      limits.nesting = count_of(name, value, 1, InputLimits::greatest_nesting);
    if (name == "max-layers")
      limits.layers = count_of(name, value, 1, InputLimits::greatest_layers);
    if (name == "max-members") limits.members = count_of(name, value, 1);
    if (name == "max-record")
      limits.record_bytes = std::min(size_of(name, value), InputLimits::longest_record);
    if (name == "max-unpacked") limits.unpacked_bytes = size_of(name, value);
    if (name == "max-spool") limits.spool_bytes = size_of(name, value);
  }
  return limits;
}

CommandLine interpret(GivenValues given, Strings operands,
                      const std::optional<PluginInfo>& plugin) {
  const auto last = [&](const std::string& name) {
    return given.contains(name) ? std::optional(given[name].back()) : std::nullopt;
  };
  const auto list = [&](const std::string& name) { return split(join(given[name], ","), ','); };
  const auto count = [&](const std::string& name, auto... range) {
    return last(name) ? std::optional(count_of(name, *last(name), range...)) : std::nullopt;
  };
  constexpr std::int64_t most_jobs = 1 << 16;

  CommandLine line{.operands = std::move(operands),
                   .format = last("format"),
                   .output = last("output"),
                   .limit = count("limit", 0),
                   .jobs = count("jobs", 1, most_jobs),
                   .strict = given.contains("strict"),
                   .list_reports = given.contains("list-reports"),
                   .help = given.contains("help"),
                   .version = given.contains("version")};
  for (const std::string& report : list("report")) {
    if (!contains(line.reports, report)) line.reports.push_back(report);
  }
  for (const std::string& key : list("order-by")) line.order.push_back(sort_key(key));
  if (plugin) {
    for (const OptionInfo& option : plugin->options) {
      if (const auto value = last(option.name)) line.plugin_options[option.name] = *value;
      given.erase(option.name);
    }
  }
  line.gate = Gate::of(list("fail-on"));
  for (const std::string& slots : list("slots")) {
    line.slots.push_back(count_of("slots", slots, 1));
  }
  line.slice = {given["where"], last("group-by")};
  check_slice(line.slice);
  if (const auto price = last("price")) line.price = price_of(*price);
  line.watch = given.contains("watch");
  line.so_far = given.contains("so-far");
  line.cache = last("cache");
  for (const auto& [name, values] : given) {
    if (!values.empty()) line.host_options[name] = values.back();
  }
  line.limits = limits_in(line.host_options);
  return line;
}

}  // namespace

PluginChoice scan_plugin_choice(const Strings& arguments) {
  PluginChoice choice;
  for (auto each = arguments.begin(); each != arguments.end() && *each != "--"; ++each) {
    const std::string argument = with_two_dashes(*each);
    const std::size_t equals = argument.find('=');
    const std::string name = argument.substr(0, equals);
    std::string value;
    if (equals != std::string::npos) {
      value = argument.substr(equals + 1);
    } else if (each + 1 != arguments.end() && !each[1].starts_with("--")) {
      value = each[1];
    }
    if (name == "--in-process") choice.in_process = true;
    if (value.empty()) continue;  // parse_command_line() reports a missing value
    if (name == "--plugin") choice.name = value;
    if (name == "--plugin-dir") choice.folders.push_back(value);
    if (name == "--plugin-timeout") choice.limits.seconds = timeout_of(value);
    if (name == "--max-memory") choice.limits.memory_bytes = size_of("max-memory", value);
  }
  if (choice.in_process && (choice.limits.seconds || choice.limits.memory_bytes)) {
    throw UsageError("--plugin-timeout and --max-memory need workers, so drop --in-process");
  }
  return choice;
}

CommandLine parse_command_line(const Strings& arguments, const std::optional<PluginInfo>& plugin,
                               const std::function<std::vector<PluginInfo>()>& all_plugins) {
  OptionsBySpelling known;
  po::options_description description;
  for (const OptionInfo& option : options_with(plugin)) {
    for (const std::string& spelling : spellings_of(option)) {
      known[spelling] = option;
      if (option.value_name.empty()) {
        description.add_options()(spelling.c_str(), "");
      } else {
        description.add_options()(spelling.c_str(), po::value<std::string>(), "");
      }
    }
  }

  GivenValues given;
  Strings operands;
  for (const po::option& parsed : parse_arguments(normalised(arguments, known), description)) {
    if (parsed.unregistered) {
      throw UsageError(unknown_option_message(parsed.string_key, known, all_plugins()));
    }
    const std::string value = parsed.value.empty() ? "" : parsed.value.front();
    if (parsed.string_key.empty()) {
      operands.push_back(value);
      continue;
    }
    const OptionInfo& option = known.at(parsed.string_key);
    if (!option.choices.empty() && !contains(option.choices, value)) {
      throw UsageError("--" + option.name + ": " +
                       unknown_word_message("value", value, option.choices));
    }
    given[option.name].push_back(value);
  }
  return interpret(std::move(given), std::move(operands), plugin);
}

}  // namespace analyzer
