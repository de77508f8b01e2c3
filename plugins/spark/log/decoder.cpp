#include "spark/log/decoder.hpp"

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
struct Decoder::EventParser : json::Node {
  explicit EventParser(std::string_view event_name) : name(event_name) {}
  virtual ~EventParser() = default;

  virtual void read(json::Lines& /*lines*/) const {}

  const std::string name;
  mutable Event event;  // always holds the same alternative
};

template <class T>
struct Decoder::TypedEventParser : EventParser {
  TypedEventParser(std::string_view event_name, const WantedFields& wanted)
      : EventParser(event_name) {
    bind(Fields(*this), event.emplace<T>(), wanted);
  }

  void read(json::Lines& lines) const override {
    std::get<T>(event) = blank;  // copying lets strings and vectors keep their capacity
    lines.handle();
  }

  const T blank{};
};

std::string event_name(std::string_view line) {
  if (const auto leading = leading_event_name(line)) return std::string(*leading);
  // Setting up a reader takes long, and a damaged log may have millions of such lines.
  if (!sdk::contains(line, "Event") && !sdk::contains(line, "\\u00")) return {};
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
void Decoder::add(std::string_view name, const WantedFields& wanted) {
  parsers_.emplace(name, std::make_unique<TypedEventParser<T>>(name, wanted));
}

Decoder::Decoder(const WantedFields& wanted) : unknown_(std::make_unique<EventParser>("event")) {
  const std::string sql = "org.apache.spark.sql.execution.ui.";
  parsers_.emplace("", std::make_unique<EventParser>(""));
  add<LogStart>("SparkListenerLogStart", wanted);
  add<LogStart>("DBCEventLoggingListenerMetadata", wanted);
  add<ApplicationStart>("SparkListenerApplicationStart", wanted);
  add<ApplicationEnd>("SparkListenerApplicationEnd", wanted);
  add<EnvironmentUpdate>("SparkListenerEnvironmentUpdate", wanted);
  add<ResourceProfileAdded>("SparkListenerResourceProfileAdded", wanted);
  add<RapidsBuildInfo>("com.nvidia.spark.rapids.SparkRapidsBuildInfoEvent", wanted);
  add<ExecutorAdded>("SparkListenerExecutorAdded", wanted);
  add<ExecutorRemoved>("SparkListenerExecutorRemoved", wanted);
  add<BlockManagerAdded>("SparkListenerBlockManagerAdded", wanted);
  add<BlockManagerRemoved>("SparkListenerBlockManagerRemoved", wanted);
  add<JobStart>("SparkListenerJobStart", wanted);
  add<JobEnd>("SparkListenerJobEnd", wanted);
  add<StageSubmitted>("SparkListenerStageSubmitted", wanted);
  add<StageCompleted>("SparkListenerStageCompleted", wanted);
  add<StageExecutorMetrics>("SparkListenerStageExecutorMetrics", wanted);
  add<TaskStart>("SparkListenerTaskStart", wanted);
  add<TaskEnd>("SparkListenerTaskEnd", wanted);
  add<SqlExecutionStart>(sql + "SparkListenerSQLExecutionStart", wanted);
  add<SqlAdaptiveExecutionUpdate>(sql + "SparkListenerSQLAdaptiveExecutionUpdate", wanted);
  add<SqlExecutionEnd>(sql + "SparkListenerSQLExecutionEnd", wanted);
  const std::string stream = "org.apache.spark.sql.streaming.StreamingQueryListener$";
  add<StreamProgress>(stream + "QueryProgressEvent", wanted);
  add<StreamTerminated>(stream + "QueryTerminatedEvent", wanted);
  add<DriverAccumUpdates>(sql + "SparkListenerDriverAccumUpdates", wanted);
}

Decoder::~Decoder() = default;

const json::Node& Decoder::root_of(std::string_view line) const {
  const auto leading = leading_event_name(line);
  const auto known = leading ? parsers_.find(*leading) : parsers_.find(event_name(line));
  return known == parsers_.end() ? *unknown_ : *known->second;
}

std::variant<Event*, BadLine> Decoder::decode(json::Lines& lines) {
  const auto& parser = static_cast<const EventParser&>(lines.root());
  try {
    parser.read(lines);
  } catch (const BadField& error) {
    return BadLine{"in this " + parser.name + ", " + error.what()};
  }
  if (const json::Ending& ending = lines.ending(); ending.state != json::Ending::complete) {
    return BadLine{ending.cause, ending.place.offset.value_or(0)};
  }
  if (parser.name.empty()) return BadLine{"it has no \"Event\""};
  return &parser.event;
}

}  // namespace spark
