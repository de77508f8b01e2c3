#include "tuning/right_sizing.hpp"

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "diagnosis/request_size.hpp"
#include "model/terms.hpp"
#include "tuning/merge.hpp"

namespace analyzer {
namespace {

constexpr std::string_view memory_setting = well_known::requested_memory.name;
constexpr std::string_view cores_setting = well_known::requested_cores.name;
constexpr std::string_view time_setting = well_known::requested_time.name;
constexpr std::string_view disk_setting = well_known::requested_disk.name;

class GroupSizer {
 public:
  // `noun` is what the group's tasks are called.
  GroupSizer(const Usage& usage, std::string noun) : usage_(usage), noun_(std::move(noun)) {}

  Suggestion memory() const {
    const double bytes = sized_memory_bytes(usage_);
    Strings sentences;
    if (usage_.out_of_memory > 0) {
      sentences.push_back(fmt::format("{} ran out of memory.", counted(usage_.out_of_memory)));
      if (usage_.requested_bytes == 0)
        sentences.emplace_back("The request is not recorded, so make sure that you raise it.");
    }
    if (usage_.memory_samples > 0) {
      sentences.push_back(fmt::format("{} peaked at {}.", extreme("largest", usage_.memory_samples),
                                      human_bytes(usage_.peak_bytes)));
    }
    return doubted(suggestion(memory_setting, usage_.requested_bytes, bytes,
                              usage_.memory_samples + usage_.out_of_memory, sentences),
                   human_bytes(bytes));
  }

  Suggestion cores() const {
    const double cores = sized_cores(usage_);
    if (cores == 0) return {};
    const std::string reason = fmt::format("{} that ran for over {:g} s used {:.2f} cores.",
                                           extreme("busiest", usage_.core_samples),
                                           min_core_sample_ns / 1e9, usage_.peak_cores);
    return doubted(
        suggestion(cores_setting, usage_.requested_cores, cores, usage_.core_samples, {reason}),
        fmt::format("{:g}", cores));
  }

  // `cores` is the number of cores that is suggested, or 0.
  Suggestion time(double cores) const {
    double time_ns = sized_time_ns(usage_);
    Strings sentences;
    if (usage_.out_of_time > 0)
      sentences.push_back(fmt::format("{} ran out of time.", counted(usage_.out_of_time)));
    if (usage_.longest_ns > 0) {
      sentences.push_back(fmt::format("{} took {}.", extreme("longest", usage_.samples),
                                      human_duration(usage_.longest_ns)));
    }
    // The average use of cores hides bursts, which take longer on fewer cores.
    if (time_ns > 0 && cores > 0 && cores < usage_.requested_cores &&
        time_ns < usage_.requested_ns) {
      time_ns = usage_.requested_ns;
      sentences.emplace_back("The limit stays, since fewer cores may take longer.");
    }
    return suggestion(time_setting, usage_.requested_ns, time_ns,
                      usage_.samples + usage_.out_of_time, sentences);
  }

 private:
  std::string counted(double count) const { return count_with_noun(round_to_int64(count), noun_); }

  // Returns "The longest of 6 jobs", or "The only job".
  std::string extreme(std::string_view adjective, double count) const {
    return count > 1 ? fmt::format("The {} of {}", adjective, counted(count)) : "The only " + noun_;
  }

  Suggestion suggestion(std::string_view setting, double current, double suggested, double samples,
                        const Strings& sentences) const {
    return {usage_.group,          std::string(setting), value_text(current),
            value_text(suggested), join(sentences, " "), round_to_int64(samples)};
  }

  Suggestion doubted(Suggestion suggestion, std::string_view value) const {
    if (usage_.doubt.empty() || suggestion.suggested.empty()) return suggestion;
    suggestion.suggested.clear();
    suggestion.reason +=
        fmt::format(" {} If the figure is complete, request {}.", usage_.doubt, value);
    return suggestion;
  }

  const Usage& usage_;
  std::string noun_;
};

// What the groups that have a suggestion reserved, and would have reserved with it.
struct Reserved {
  double before = 0, after = 0;
  double after_where_unknown = 0;  // of the groups whose requests are not recorded
};

Reserved reserved_by(const Usages& usages, const Suggestions& suggestions, std::string_view setting,
                     double Usage::*recorded, double unit) {
  Reserved reserved;
  for (const Suggestion& each : suggestions) {
    const auto usage = usages.find(each.group);
    const auto value = number_in(each.suggested);
    if (each.setting != setting || !value || usage == usages.end()) continue;
    const double before = usage->second.*recorded;
    reserved.before += before;
    (before > 0 ? reserved.after : reserved.after_where_unknown) +=
        usage->second.total_ns / ns_per_hour * *value / unit;
  }
  return reserved;
}

}  // namespace

bool is_request(std::string_view setting) {
  return setting == memory_setting || setting == cores_setting || setting == time_setting ||
         setting == disk_setting;
}

Suggestions right_size(const RunInfo& run, const Usages& usages, const Suggestions& from_findings) {
  std::map<SettingKey, Suggestion> advised;
  for (const Suggestion& each : merge_cautiously(from_findings)) advised[key_of(each)] = each;
  const std::string task_noun = terms_of(run).task;
  Suggestions all;
  for (const auto& [name, usage] : usages) {
    // Returns the value that was added, or 0.
    const auto add = [&, group = name](std::string_view setting, Suggestion sized) -> double {
      const auto of_finding = advised.extract({group, std::string(setting)});
      if (sized.reason.empty() && of_finding && usages.at(group).doubt.empty())
        sized = std::move(of_finding.mapped());
      if (sized.reason.empty()) return 0;
      return number_in(all.emplace_back(std::move(sized)).suggested).value_or(0);
    };
    // Only a row about processes has samples and no longest duration.
    const bool is_of_processes = usage.samples > 0 && usage.longest_ns == 0 && usage.total_ns > 0;
    const GroupSizer sizer(usage, is_of_processes ? usage.group : task_noun);
    if (can_request(run, "memory")) add(memory_setting, sizer.memory());
    const double cores = can_request(run, "cores") ? add(cores_setting, sizer.cores()) : 0;
    if (can_request(run, "time")) add(time_setting, sizer.time(cores));
    add(disk_setting, {});
  }
  // The rest is about resources, which have no row in the usage.
  for (auto& [key, each] : advised) {
    if (each.setting == memory_setting && can_request(run, "memory"))
      all.push_back(std::move(each));
  }
  return all;
}

Suggestions unchanged_requests(const Usages& usages, const Suggestions& suggestions) {
  std::set<SettingKey> changed;
  for (const Suggestion& each : suggestions) changed.insert(key_of(each));
  Suggestions unchanged;
  for (const auto& [name, usage] : usages) {
    for (const auto& [setting, value] : {std::pair(memory_setting, usage.requested_bytes),
                                         std::pair(cores_setting, usage.requested_cores),
                                         std::pair(time_setting, usage.requested_ns),
                                         std::pair(disk_setting, usage.requested_disk)}) {
      const Suggestion same{name, std::string(setting), value_text(value), value_text(value)};
      if (value > 0 && !changed.contains(key_of(same))) unchanged.push_back(same);
    }
  }
  return unchanged;
}

std::string describe_change(double before, double after, std::string_view unit,
                            std::optional<double> price_of_unit) {
  const double change = std::abs(before - after);
  if (change <= before * 1e-6) return fmt::format("{} {}, as before.", human_price(after), unit);
  return fmt::format(
      "{} {} in place of {}. That {} {} {} ({}){}.", human_price(after), unit, human_price(before),
      after < before ? "saves" : "adds", human_price(change), unit, human_percent(change / before),
      price_of_unit ? fmt::format(", or {} at your price", human_price(change * *price_of_unit))
                    : "");
}

Strings describe_savings(const Usages& usages, const Suggestions& suggestions,
                         std::optional<double> price) {
  Strings sentences;
  const auto describe = [&](const Reserved& reserved, std::string_view what, std::string_view unit,
                            std::optional<double> price_of_unit) {
    if (reserved.before > 0) {
      sentences.push_back("With these requests, the same work reserves " +
                          describe_change(reserved.before, reserved.after, unit, price_of_unit));
    }
    if (reserved.after_where_unknown > 0) {
      sentences.push_back(fmt::format(
          "Where the input does not record the request of {}, the saving is unknown. With "
          "these requests, that work reserves {} {}.",
          what, human_price(reserved.after_where_unknown), unit));
    }
  };
  describe(reserved_by(usages, suggestions, cores_setting, &Usage::core_hours, 1), "cores",
           "core-hours", price);
  describe(reserved_by(usages, suggestions, memory_setting, &Usage::gib_hours, bytes_per_gib),
           "memory", "GiB-hours", std::nullopt);
  return sentences;
}

}  // namespace analyzer
