#include "spark/log/decoder.hpp"

#include <utility>

#include "spark/log/bindings.hpp"

namespace spark {

namespace {

// Fast path for a line that starts with "Event". Spark writes that key first, but a tool that sorts
// keys does not.
std::optional<std::string_view> leading_event_name(std::string_view line) {
  constexpr std::string_view usual_start = R"({"Event":")";
  if (!line.starts_with(usual_start)) return std::nullopt;
  line.remove_prefix(usual_start.size());
  const std::string_view name = line.substr(0, line.find('"'));
  if (name.size() == line.size() || name.find('\\') != std::string_view::npos) return std::nullopt;
  return name;
}

}  // namespace

// The JSON root node for one kind of event. This base class handles unknown events, which must
// still be valid JSON, because a truncated line may have run into the next line.
struct Decoder::Form : json::Node {
  explicit Form(std::string_view event_name) : name(event_name) {}
  virtual ~Form() = default;

  virtual void read(json::Lines& /*lines*/) const {}

  const std::string name;
  mutable Event event;  // always holds the same alternative
};

template <class T>
struct Decoder::FormOf : Form {
  FormOf(std::string_view event_name, const Parts& parts) : Form(event_name) {
    bind(Fields(*this), event.emplace<T>(), parts);
  }

  void read(json::Lines& lines) const override {
    std::get<T>(event) = blank;  // copying lets strings and vectors keep their capacity
    lines.handle();
  }

  const T blank{};
};

std::string event_name(std::string_view line) {
  if (const auto leading = leading_event_name(line)) return std::string(*leading);
  if (line.find('{') == std::string_view::npos) return {};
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
  forms_.emplace(name, std::make_unique<FormOf<T>>(name, parts));
}

Decoder::Decoder(const Parts& parts) : unknown_(std::make_unique<Form>("event")) {
  const std::string sql = "org.apache.spark.sql.execution.ui.";
  forms_.emplace("", std::make_unique<Form>(""));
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
  add<StreamTerminated>(
      "org.apache.spark.sql.streaming.StreamingQueryListener$QueryTerminatedEvent", parts);
  add<DriverAccumUpdates>(sql + "SparkListenerDriverAccumUpdates", parts);
}

Decoder::~Decoder() = default;

const json::Node& Decoder::root_of(std::string_view line) const {
  const auto leading = leading_event_name(line);
  const auto known = leading ? forms_.find(*leading) : forms_.find(event_name(line));
  return known == forms_.end() ? *unknown_ : *known->second;
}

std::variant<Event*, BadLine> Decoder::decode(json::Lines& lines) {
  const auto& form = static_cast<const Form&>(lines.root());
  try {
    form.read(lines);
  } catch (const BadField& error) {
    return BadLine{"in this " + form.name + ", " + error.what()};
  }
  if (const json::Ending& ending = lines.ending(); ending.state != json::Ending::complete) {
    return BadLine{ending.cause, ending.place.offset.value_or(0)};
  }
  if (form.name.empty()) return BadLine{"it has no \"Event\""};
  return &form.event;
}

}  // namespace spark
