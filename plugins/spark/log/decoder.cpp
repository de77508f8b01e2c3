#include "log/decoder.hpp"

#include <utility>

#include "log/bindings.hpp"

namespace spark {

// Reads the lines of one kind of event. The base reads an unknown one, which must still be JSON:
// a line that was cut short may have swallowed the next.
class Decoder::Form {
 public:
  virtual ~Form() = default;

  virtual json::Ending read(std::string_view line, Event& event) {
    event = OtherEvent{};
    return reader_.read_text(line);
  }

 protected:
  json::Node root_;
  json::Reader reader_{root_};
};

template <class T>
class Decoder::FormOf : public Form {
 public:
  explicit FormOf(const Parts& parts) { bind(Fields(root_), filled_, parts); }

  json::Ending read(std::string_view line, Event& event) override {
    filled_ = {};
    json::Ending ending = reader_.read_text(line);
    event = std::move(filled_);
    return ending;
  }

 private:
  T filled_;
};

std::string event_name(std::string_view line) {
  // Every writer puts it first, but a tool that sorts keys does not.
  constexpr std::string_view usual_start = R"({"Event":")";
  if (line.starts_with(usual_start)) {
    const std::size_t end = line.find_first_of("\"\\", usual_start.size());
    if (end != std::string_view::npos && line[end] == '"') {
      return std::string(line.substr(usual_start.size(), end - usual_start.size()));
    }
  }
  std::string name;
  json::Node root;
  json::Reader reader(root);
  root["Event"].on_value([&](const json::Value& value) {
    if (value.kind == json::Kind::string) name = value.text;
    reader.stop();
  });
  reader.read_text(line);
  return name;
}

template <class T>
void Decoder::add(std::string_view name, const Parts& parts) {
  forms_.emplace(name, std::make_unique<FormOf<T>>(parts));
}

Decoder::Decoder(const Parts& parts) {
  const std::string sql = "org.apache.spark.sql.execution.ui.";
  forms_.emplace("", std::make_unique<Form>());
  add<LogStart>("SparkListenerLogStart", parts);
  add<LogStart>("DBCEventLoggingListenerMetadata", parts);
  add<ApplicationStart>("SparkListenerApplicationStart", parts);
  add<ApplicationEnd>("SparkListenerApplicationEnd", parts);
  add<EnvironmentUpdate>("SparkListenerEnvironmentUpdate", parts);
  add<ResourceProfileAdded>("SparkListenerResourceProfileAdded", parts);
  add<RapidsBuildInfo>("com.nvidia.spark.rapids.SparkRapidsBuildInfoEvent", parts);
  add<ExecutorAdded>("SparkListenerExecutorAdded", parts);
  add<ExecutorRemoved>("SparkListenerExecutorRemoved", parts);
  add<BlockManagerAdded>("SparkListenerBlockManagerAdded", parts);
  add<BlockManagerRemoved>("SparkListenerBlockManagerRemoved", parts);
  add<JobStart>("SparkListenerJobStart", parts);
  add<JobEnd>("SparkListenerJobEnd", parts);
  add<StageSubmitted>("SparkListenerStageSubmitted", parts);
  add<StageCompleted>("SparkListenerStageCompleted", parts);
  add<StageExecutorMetrics>("SparkListenerStageExecutorMetrics", parts);
  add<TaskStart>("SparkListenerTaskStart", parts);
  add<TaskEnd>("SparkListenerTaskEnd", parts);
  add<SqlExecutionStart>(sql + "SparkListenerSQLExecutionStart", parts);
  add<SqlAdaptiveExecutionUpdate>(sql + "SparkListenerSQLAdaptiveExecutionUpdate", parts);
  add<SqlExecutionEnd>(sql + "SparkListenerSQLExecutionEnd", parts);
  add<DriverAccumUpdates>(sql + "SparkListenerDriverAccumUpdates", parts);
}

Decoder::~Decoder() = default;

std::optional<BadLine> Decoder::decode(std::string_view line, Event& event) {
  const std::string name = event_name(line);
  const auto known = forms_.find(name);
  Form& form = known == forms_.end() ? *forms_.at("") : *known->second;
  try {
    const json::Ending ending = form.read(line, event);
    if (ending.state != json::Ending::complete) {
      return BadLine{ending.cause, ending.place.offset.value_or(0)};
    }
  } catch (const BadField& error) {
    return BadLine{"in this " + name + ", " + error.what()};
  }
  if (name.empty()) return BadLine{"it has no \"Event\""};
  return std::nullopt;
}

}  // namespace spark
