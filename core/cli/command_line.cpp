#include "cli/command_line.hpp"

#include <map>

#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <fmt/format.h>

#include "base/errors.hpp"
#include "cli/quantities.hpp"
#include "reports/slice/slice.hpp"

namespace analyzer {
namespace {

namespace po = boost::program_options;

// Each value of each option that was given, by the option's main name.
using Given = std::map<std::string, Strings>;

// Old tools write long options with one dash, so "-name" means "--name", and "-o" is the long
// option "o". Short options are thus never glued to their values, but for the customary "-j4".
std::string with_two_dashes(const std::string& argument) {
  if (argument.size() < 2 || argument[0] != '-' || argument[1] == '-') return argument;
  const bool glued_jobs = argument.size() > 2 && argument[1] == 'j' &&
                          argument.find_first_not_of("0123456789", 2) == std::string::npos;
  return glued_jobs ? "--jobs=" + argument.substr(2) : "-" + argument;
}

class Parser {
 public:
  explicit Parser(const std::optional<PluginInfo>& plugin) : options_(options_with(plugin)) {
    for (const OptionInfo& option : options_) {
      for (const std::string& spelling : spellings_of(option)) {
        by_spelling_[spelling] = &option;
        if (option.value_name.empty()) {
          described_.add_options()(spelling.c_str(), "");
        } else {
          described_.add_options()(spelling.c_str(), po::value<std::string>(), "");
        }
      }
    }
  }

  Strings spellings() const {
    Strings all;
    for (const auto& [spelling, option] : by_spelling_) {
      if (spelling.size() > 1) all.push_back(spelling);
    }
    return all;
  }

  // Returns the first unknown option, if any.
  std::optional<std::string> parse(const Strings& arguments, Given& given,
                                   Strings& operands) const {
    const auto parsed = po::command_line_parser(normalised(arguments))
                            .options(described_)
                            .style(po::command_line_style::allow_long |
                                   po::command_line_style::long_allow_adjacent |
                                   po::command_line_style::long_allow_next)
                            .allow_unregistered()
                            .run();
    for (const po::option& option : parsed.options) {
      if (option.unregistered) return option.string_key;
      const std::string value = option.value.empty() ? "" : option.value.front();
      if (option.string_key.empty()) {
        operands.push_back(value);
      } else {
        const OptionInfo& info = *by_spelling_.at(option.string_key);
        check_value(info, value);
        given[info.name].push_back(value);
      }
    }
    return std::nullopt;
  }

 private:
  // Joins each value to its option, so that the parser never takes an option for a value.
  Strings normalised(const Strings& arguments) const {
    Strings result;
    for (auto each = arguments.begin(); each != arguments.end(); ++each) {
      if (*each == "--") {
        result.insert(result.end(), each, arguments.end());
        break;
      }
      std::string& argument = result.emplace_back(with_two_dashes(*each));
      if (!argument.starts_with("--")) continue;
      const auto known = by_spelling_.find(argument.substr(2));
      if (known == by_spelling_.end() || known->second->value_name.empty()) continue;
      const std::string& typed = *each;
      if (++each == arguments.end() || each->empty() || each->starts_with("--")) {
        throw UsageError(fmt::format("{} needs a value: {}", typed, known->second->value_name));
      }
      argument += "=" + *each;
    }
    return result;
  }

  static void check_value(const OptionInfo& option, const std::string& value) {
    if (!option.choices.empty() && !contains(option.choices, value)) {
      throw UsageError("--" + option.name + ": " +
                       unknown_word_message("value", value, option.choices));
    }
  }

  std::vector<OptionInfo> options_;
  std::map<std::string, const OptionInfo*> by_spelling_;
  po::options_description described_;
};

std::string unknown_option(const std::string& typed, const Strings& known,
                           const std::vector<PluginInfo>& plugins) {
  Strings candidates = known;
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
  return fmt::format("{}; did you mean '--{}'{}?", unknown, near,
                     contains(known, near) ? "" : ", with " + join(needed_flags[near], " or "));
}

// "total_ns", "total_ns:desc" or "-total_ns".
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

CommandLine interpret(Given given, Strings operands, const std::optional<PluginInfo>& plugin) {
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
    // The full parse reports a missing value.
    if (name == "--plugin" && !value.empty()) choice.name = value;
    if (name == "--plugin-dir" && !value.empty()) choice.folders.push_back(value);
    if (name == "--in-process") choice.in_process = true;
    if (name == "--plugin-timeout" && !value.empty()) choice.limits.seconds = timeout_of(value);
    if (name == "--max-memory" && !value.empty())
      choice.limits.memory_bytes = size_of("max-memory", value);
  }
  if (choice.in_process && (choice.limits.seconds || choice.limits.memory_bytes)) {
    throw UsageError("--plugin-timeout and --max-memory need workers, so drop --in-process");
  }
  return choice;
}

CommandLine parse_command_line(const Strings& arguments, const std::optional<PluginInfo>& plugin,
                               const std::function<std::vector<PluginInfo>()>& all_plugins) {
  const Parser parser(plugin);
  Given given;
  Strings operands;
  try {
    if (const auto unknown = parser.parse(arguments, given, operands)) {
      throw UsageError(unknown_option(*unknown, parser.spellings(), all_plugins()));
    }
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
  return interpret(std::move(given), std::move(operands), plugin);
}

}  // namespace analyzer
