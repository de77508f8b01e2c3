// Implements the functions of finding.h, and asks a plugin for advice on the host's findings.
#include "plugin/abi_convert.hpp"
#include "plugin/call.hpp"

namespace analyzer {
namespace {

std::optional<std::string> text_or_none(analyzer_run* run, analyzer_text text) {
  return text.size == 0 ? std::nullopt : std::optional(run->text(text));
}

std::vector<Fact> evidence_from_abi(analyzer_run* run, analyzer_facts given) {
  std::vector<Fact> evidence;
  for (const analyzer_fact& fact : span_of(given.items, given.count)) {
    const std::string name = run->text(fact.name);
    if (find_named(evidence, name))
      throw InterfaceViolation("a finding has the fact '" + name + "' twice");
    const Type type = type_from_abi(fact.value.type);
    if (type == Type::text) evidence.push_back({name, run->text(fact.value.as.text)});
    if (type == Type::real) evidence.push_back({name, fact.value.as.real});
    if (type == Type::integer || type == Type::boolean) {
      evidence.push_back({name, fact.value.as.integer});
    }
  }
  return evidence;
}

analyzer_status waive_rule(analyzer_run* run, analyzer_text kind) {
  return guarded(&run->call, [&] {
    const std::lock_guard lock(run->mutex);
    run->model.waived_rules.push_back(run->text(kind));
  });
}

analyzer_status add_finding(analyzer_run* run, const analyzer_finding* added) {
  return guarded(&run->call, [&] {
    const analyzer_finding given = read_sized(added);
    if (given.kind.size == 0 || given.message.size == 0) {
      throw InterfaceViolation("a finding needs a kind and a message");
    }
    if (given.severity > ANALYZER_SEVERITY_CRITICAL)
      throw InterfaceViolation("an unknown severity");
    if (given.cost_ns.known && given.cost_ns.value < 0) throw InterfaceViolation("a negative cost");
    Finding finding{.kind = run->text(given.kind),
                    .severity = static_cast<Severity>(given.severity),
                    .group = text_or_none(run, given.group),
                    .resource = text_or_none(run, given.resource),
                    .cost_ns = from_abi(given.cost_ns),
                    .message = run->text(given.message),
                    .evidence = evidence_from_abi(run, given.evidence),
                    .advice = run->text(given.advice)};
    const std::lock_guard lock(run->mutex);
    run->model.own_findings.push_back(std::move(finding));
  });
}

analyzer_status give_advice(analyzer_call* call, analyzer_text advice) {
  return guarded(call, [&] {
    const std::lock_guard lock(call->mutex);
    if (!call->advice) throw InterfaceViolation("give_advice outside advise");
    call->advice = message_text(advice);
  });
}

// `value` is a text, a real or an integer.
analyzer_fact abi_fact(std::string_view name, const Value& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    return {to_abi(name), {ANALYZER_TYPE_TEXT, {.text = to_abi(*text)}}};
  }
  if (const auto* real = std::get_if<double>(&value)) {
    return {to_abi(name), {ANALYZER_TYPE_REAL, {.real = *real}}};
  }
  return {to_abi(name), {ANALYZER_TYPE_INTEGER, {.integer = std::get<std::int64_t>(value)}}};
}

analyzer_facts view_of_facts(const std::vector<analyzer_fact>& facts) {
  return {facts.data(), facts.size()};
}

analyzer_text view_or_empty(const std::optional<std::string>& text) {
  return text ? to_abi(*text) : analyzer_text{};
}

}  // namespace

const analyzer_diagnosis_api diagnosis_api{
    .size = sizeof(analyzer_diagnosis_api),
    .waive_rule = with_handles<waive_rule>,
    .add_finding = with_handles<add_finding>,
    .give_advice = with_handles<give_advice>,
};

std::vector<analyzer_fact> abi_facts(const TextMap& texts) {
  std::vector<analyzer_fact> facts;
  for (const auto& [name, text] : texts) facts.push_back(abi_fact(name, text));
  return facts;
}

void ask_for_advice(const Library& library, const analyzer_call& outer, const Run& run,
                    Finding& finding, const Suggestions& settled) {
  const analyzer_plugin& plugin = library.descriptor();
  if (!plugin.advise) return;
  std::vector<analyzer_fact> evidence, of_group;
  for (const Fact& fact : finding.evidence) evidence.push_back(abi_fact(fact.name, fact.view()));
  const auto settings = abi_facts(run.info.settings), of_run = abi_facts(run.info.attributes);
  const auto final_values = abi_suggestions(settled);
  const Group& group = run.group(finding.group ? run.names.find(*finding.group) : no_name);
  for (const auto& [key, value] : group.attributes) {
    if (value != no_name) of_group.push_back(abi_fact(run.names.text(key), run.names.text(value)));
  }
  const analyzer_finding found{sizeof found,
                               to_abi(finding.kind),
                               static_cast<std::uint32_t>(finding.severity),
                               view_or_empty(finding.group),
                               view_or_empty(finding.resource),
                               to_abi(finding.cost_ns),
                               to_abi(finding.message),
                               to_abi(finding.advice),
                               view_of_facts(evidence)};
  const analyzer_case whole_case{
      sizeof whole_case,       &found,
      view_of_facts(settings), view_of_facts(of_run),
      view_of_facts(of_group), {final_values.data(), final_values.size()}};
  // The plugin gets a separate call, in which it cannot open or change a run.
  analyzer_call call{outer.plugin, outer.options, outer.tree, outer.activity};
  call.advice = finding.advice;
  call.suggestions.emplace();
  call.invoke(Step::quick_call,
              [&] { return plugin.advise(&host_interface(), &call, &whole_case); });
  finding.advice = *call.advice;
  if (settled.empty()) append_all(finding.suggestions, *call.suggestions);
}

}  // namespace analyzer
