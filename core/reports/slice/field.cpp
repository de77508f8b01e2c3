#include "reports/slice/field.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "base/secret_names.hpp"
#include "base/strings.hpp"

namespace analyzer {
namespace {

using FieldMap = std::map<std::string, Field>;

void add_fixed_fields(const Run& run, FieldMap& fields) {
  const auto named = [&run](Name Event::*member) {
    return
        [&run, member](const Event& event, std::size_t) { return run.names.value(event.*member); };
  };
  const auto timed = [](std::optional<std::int64_t> Event::*member) {
    return Field{[member](const Event& event, std::size_t) { return or_null(event.*member); },
                 Field::Owner::event, "ns"};
  };
  fields = {
      {"group", {named(&Event::group), Field::Owner::group}},
      {"label",
       {[&run](const Event& event, std::size_t) { return run.group_label(event.group); },
        Field::Owner::group}},
      {"resource", {named(&Event::resource), Field::Owner::resource}},
      {"kind", {named(&Event::kind)}},
      {"reason", {named(&Event::reason)}},
      {"sync_id", {named(&Event::sync)}},
      {"name", {[](const Event& event, std::size_t) { return Value(event.name); }}},
      {"status", {[](const Event& event, std::size_t) { return Value(name_of(event.status)); }}},
      {"start_ns", timed(&Event::start_ns)},
      {"duration_ns", timed(&Event::duration_ns)},
      {"duration", timed(&Event::duration_ns)}};
}

void add_event_fields(const Run& run, FieldMap& fields) {
  for (const Name key : run.events.attribute_keys()) {
    // Skip secrets, since --group-by would make them group names, which masking cannot recognise.
    if (secrecy_of(run.names.text(key)) >= Secrecy::likely) continue;
    fields.emplace(run.names.text(key), Field{[&run, key](const Event&, std::size_t row) {
                     return run.names.value(run.events.attribute(row, key));
                   }});
  }
  for (MetricId id = 0; id < run.metrics.size(); ++id) {
    if (!run.events.has_measures(id) && run.events.size() > 0) continue;
    const auto of = [&run, id](const Event&, std::size_t row) { return run.measure(row, id); };
    fields.emplace(run.metrics[id].name, Field{of, Field::Owner::event, run.metrics[id].unit});
  }
}

// Adds the attributes of groups, then their kinds: `query` is the query that contains the event.
void add_group_fields(const Run& run, FieldMap& fields) {
  std::set<Name> keys, kinds;
  for (const auto& [name, group] : run.groups) {
    if (run.is_operator(group)) continue;
    if (group.kind != no_name) kinds.insert(group.kind);
    for (const auto& [key, value] : group.attributes) keys.insert(key);
  }
  keys.erase(no_name);
  for (const Name key : keys) {
    const auto of = [&run, key](const Event& event, std::size_t) {
      const auto has_it = [&](Name each) { return run.group(each).attribute(key) != no_name; };
      return run.names.value(run.group(run.nearest_group(event.group, has_it)).attribute(key));
    };
    fields.emplace(run.names.text(key), Field{of, Field::Owner::group});
  }
  for (const Name kind : kinds) {
    const auto of = [&run, kind](const Event& event, std::size_t) {
      return run.names.value(
          run.nearest_group(event.group, [&](Name each) { return run.group(each).kind == kind; }));
    };
    fields.emplace(run.names.text(kind), Field{of, Field::Owner::group});
  }
}

// Adds the kinds of resource, such as `executor` or `rank`, and `host` for a resource's parent.
void add_resource_fields(const Run& run, FieldMap& fields) {
  bool has_hosts = false;
  for (const auto& [name, resource] : run.resources) {
    has_hosts = has_hosts || resource.parent != no_name;
    if (resource.kind == no_name) continue;
    const auto of = [&run, kind = resource.kind](const Event& event, std::size_t) {
      const Resource& own = run.resource(event.resource);
      if (own.kind == kind) return run.names.value(own.name);
      return run.resource(own.parent).kind == kind ? run.names.value(own.parent) : Value();
    };
    fields.try_emplace(std::string(run.names.text(resource.kind)),
                       Field{of, Field::Owner::resource});
  }
  // As in a fleet, resources of these kinds count as hosts.
  for (const char* kind : {"machine", "node"}) {
    if (const auto same = fields.find(kind); same != fields.end())
      fields.emplace("host", same->second);
  }
  if (!has_hosts) return;
  const auto parent = [&run](const Event& event, std::size_t) {
    return run.names.value(run.resource(event.resource).parent);
  };
  fields.emplace("host", Field{parent, Field::Owner::resource});
}

}  // namespace

Field field_named(const Run& run, const std::string& key, std::string_view option) {
  // If two fields have the same name, the first one wins.
  FieldMap fields;
  add_fixed_fields(run, fields);
  add_event_fields(run, fields);
  add_group_fields(run, fields);
  add_resource_fields(run, fields);
  if (const auto found = fields.find(key); found != fields.end()) return found->second;
  // An empty run has no keys, but must not fail when it is read together with other runs.
  if (run.events.size() == 0 && run.groups.empty())
    return {[](const Event&, std::size_t) { return Value(); }};
  Strings known;
  for (const auto& [name, field] : fields) known.push_back(name);
  throw std::runtime_error(fmt::format("{}: {}", option, unknown_word_message("key", key, known)));
}

std::string value_as_text(const Value& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) return std::string(*text);
  std::string text;
  if (!is_null(value)) append_exact(text, value);
  if (text.ends_with(".0")) text.resize(text.size() - 2);
  return text;
}

}  // namespace analyzer
