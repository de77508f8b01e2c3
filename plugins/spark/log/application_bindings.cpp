// Binds the JSON of the events about the application, its environment and its executors.
#include <cmath>

#include <analyzer/sdk/secrets.hpp>

#include "spark/log/bindings.hpp"
#include "spark/log/secrets.hpp"

namespace spark {

void bind(const Fields& json, LogStart& event, const WantedFields& /*wanted*/) {
  json.text("Spark Version", event.spark_version).integer("Rollover Number", event.rollover_number);
}

void bind(const Fields& json, ApplicationStart& event, const WantedFields& /*wanted*/) {
  json.text("App Name", event.name)
      .text("App ID", event.id)
      .text("App Attempt ID", event.attempt_id)
      .text("User", event.user)
      .time("Timestamp", event.time_ms);
}

void bind(const Fields& json, ApplicationEnd& event, const WantedFields& /*wanted*/) {
  json.time("Timestamp", event.time_ms).integer("ExitCode", event.exit_code);
}

void bind(const Fields& json, EnvironmentUpdate& event, const WantedFields& /*wanted*/) {
  const auto into = [](Properties& properties) {
    return [&properties](const std::string& name, std::string_view value) {
      const bool is_hidden = is_secret(name);
      if (is_hidden) sdk::learn_secrets(name, value);
      properties[name] = is_hidden ? redacted : value;
    };
  };
  json.pairs("Spark Properties", into(event.spark_properties))
      .pairs("Hadoop Properties",
             [&event](const std::string& name, std::string_view value) {
               sdk::learn_secrets(name, value);
               if (name == "yarn.scheduler.maximum-allocation-mb") event.max_container_mb = value;
             })
      .pairs("System Properties", into(event.system_properties))
      .pairs("Classpath Entries", into(event.classpath));
}

void bind(const Fields& json, ResourceProfileAdded& event, const WantedFields& /*wanted*/) {
  json.integer("Resource Profile Id", event.id);
  const auto bind_amounts = [&](std::string_view requests, Amounts& amounts) {
    const auto resource = std::make_shared<std::string>();
    json::Node& all = json.node()[requests];
    all.on_key([resource](std::string_view name) { *resource = name; });
    Fields(all.other_members()).value("Amount", [resource, &amounts](const json::Value& given) {
      const auto amount = given.real();
      if (!amount || std::abs(*amount) > static_cast<double>(max_count))
        throw_out_of_range("Amount");
      amounts[*resource] = *amount;
    });
  };
  bind_amounts("Executor Resource Requests", event.of_executor);
  bind_amounts("Task Resource Requests", event.of_task);
}

void bind(const Fields& json, RapidsBuildInfo& event, const WantedFields& /*wanted*/) {
  for (std::size_t i = 0; i < event.sections.size(); ++i) {
    json.pairs(RapidsBuildInfo::section_names[i],
               [&section = event.sections[i]](const std::string& key, std::string_view value) {
                 section.emplace_back(key, value);
               });
  }
}

void bind(const Fields& json, ExecutorAdded& event, const WantedFields& /*wanted*/) {
  json.text("Executor ID", event.executor).time("Timestamp", event.time_ms);
  json["Executor Info"]
      .text("Host", event.host)
      .integer("Total Cores", event.cores)
      .integer("Resource Profile Id", event.profile);
  const auto resource = std::make_shared<std::string>();
  json::Node& resources = json["Executor Info"].node()["Resources"];
  resources.on_key([resource](std::string_view name) { *resource = name; });
  resources.other_members()["addresses"].elements().on_value(
      [resource, &event](const json::Value&) { ++event.devices[*resource]; });
}

void bind(const Fields& json, ExecutorRemoved& event, const WantedFields& /*wanted*/) {
  json.text("Executor ID", event.executor)
      .time("Timestamp", event.time_ms)
      .text("Removed Reason", event.reason);
}

void bind_block_manager(const Fields& json, BlockManagerId& id) {
  json.text("Executor ID", id.executor).text("Host", id.host).integer("Port", id.port);
}

void bind(const Fields& json, BlockManagerAdded& event, const WantedFields& /*wanted*/) {
  bind_block_manager(json["Block Manager ID"], event.id);
  json.time("Timestamp", event.time_ms)
      .integer("Maximum Memory", event.max_memory, any_integer)
      .integer("Maximum Onheap Memory", event.max_on_heap, any_integer)
      .integer("Maximum Offheap Memory", event.max_off_heap, any_integer);
}

void bind(const Fields& json, BlockManagerRemoved& event, const WantedFields& /*wanted*/) {
  bind_block_manager(json["Block Manager ID"], event.id);
  json.time("Timestamp", event.time_ms);
}

}  // namespace spark
