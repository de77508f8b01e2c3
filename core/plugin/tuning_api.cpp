// Implements the functions of tuning.h, and has a plugin tune a job and write its settings.
#include "plugin/abi_convert.hpp"
#include "plugin/call.hpp"

namespace analyzer {
namespace {

analyzer_status suggest(analyzer_call* call, const analyzer_suggestion* suggestion) {
  return guarded(call, [&] {
    const analyzer_suggestion given = read_sized(suggestion);
    if (given.setting.size == 0) throw InterfaceViolation("a suggestion needs a setting");
    const std::lock_guard lock(call->mutex);
    if (!call->suggestions) throw InterfaceViolation("suggest outside advise and tune");
    call->suggestions->push_back({message_text(given.group), message_text(given.setting),
                                  message_text(given.current), message_text(given.suggested),
                                  message_text(given.reason),
                                  std::max<std::int64_t>(given.samples, 0)});
  });
}

analyzer_status write_to_file(analyzer_call* call, analyzer_text text) {
  return guarded(call, [&] {
    const std::lock_guard lock(call->mutex);
    if (!call->settings_file) throw InterfaceViolation("write outside write_settings");
    *call->settings_file += view_of(text);
  });
}

std::vector<analyzer_text> abi_texts(const Strings& texts) {
  std::vector<analyzer_text> converted;
  for (const std::string& each : texts) converted.push_back(to_abi(each));
  return converted;
}

using TuningCallback = decltype(analyzer_plugin::tune);

void call_with(TuningCallback callback, const TuningInput& input, analyzer_call& call) {
  const auto suggestions = abi_suggestions(input.suggestions),
             outdated = abi_suggestions(input.outdated);
  const auto settings = abi_facts(input.run.settings), attributes = abi_facts(input.run.attributes);
  const auto summary = abi_texts(input.summary), causes = abi_texts(input.other_causes);
  const analyzer_tuning tuning{sizeof tuning,
                               {suggestions.data(), suggestions.size()},
                               input.run_count,
                               {settings.data(), settings.size()},
                               {attributes.data(), attributes.size()},
                               {summary.data(), summary.size()},
                               {causes.data(), causes.size()},
                               input.outdated_run_count,
                               {outdated.data(), outdated.size()}};
  call.invoke(Step::quick_call, [&] { return callback(&host_interface(), &call, &tuning); });
}

}  // namespace

const analyzer_tuning_api tuning_api{
    .size = sizeof(analyzer_tuning_api),
    .suggest = with_handles<suggest>,
    .write = with_handles<write_to_file>,
};

std::vector<analyzer_suggestion> abi_suggestions(const Suggestions& suggestions) {
  std::vector<analyzer_suggestion> converted;
  for (const Suggestion& each : suggestions) {
    converted.push_back({sizeof(analyzer_suggestion), to_abi(each.group), to_abi(each.setting),
                         to_abi(each.current), to_abi(each.suggested), to_abi(each.reason),
                         each.samples, each.dissenting_runs, to_abi(each.group_details)});
  }
  return converted;
}

Suggestions ask_to_tune(const Library& library, const analyzer_call& outer,
                        const TuningInput& input) {
  analyzer_call call{outer.plugin, outer.options, outer.tree, outer.activity};
  call.suggestions.emplace();
  call_with(library.descriptor().tune, input, call);
  return std::move(call.suggestions).value_or(Suggestions());
}

std::string ask_to_write_settings(const Library& library, const analyzer_call& outer,
                                  const TuningInput& input) {
  analyzer_call call{outer.plugin, outer.options, outer.tree, outer.activity};
  call.settings_file.emplace();
  call_with(library.descriptor().write_settings, input, call);
  return decode_utf8(call.settings_file.value_or(""));
}

}  // namespace analyzer
