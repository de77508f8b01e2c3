#include "ducc/summary.hpp"

#include <array>

#include <analyzer/json.hpp>

#include "ducc/java_stream.hpp"

namespace ducc {
namespace {

namespace json = analyzer::json;

constexpr std::array<std::pair<std::string_view, std::int64_t Annotator::*>, 4> counters{
    {{"analysisTime", &Annotator::total_ms},
     {"analysisTimeMax", &Annotator::max_ms},
     {"analysisTimeMin", &Annotator::min_ms},
     {"numProcessed", &Annotator::items}}};

// The Gson that DUCC ships writes a counter as {"value": N}, and a newer one as N.
template <class Take>
void bind_counter(json::Node& counter, Take take) {
  const auto on_number = [take](const json::Value& value) {
    if (value.kind != json::Kind::object && value.kind != json::Kind::null) take(value.integer());
  };
  counter.on_value(on_number);
  counter["value"].on_value(on_number);
}

Summary read_json(const sdk::Entry& file, sdk::Sink& warnings) {
  Summary summary;
  Annotator annotator;
  bool readable = true;
  json::Node root;
  bind_counter(root["casCount"], [&](sdk::Figure count) { summary.timed_items = count; });
  root["map"].on_key([&](std::string_view key) {
    annotator = {.name = std::string(key)};
    readable = true;
  });
  json::Node& entry = root["map"].other_members();
  entry["name"].on_value([&](const json::Value& name) {
    if (name.kind == json::Kind::string) annotator.display_name = name.text;
  });
  entry["uniqueName"].on_value([&](const json::Value& name) {
    if (name.kind == json::Kind::string) annotator.name = name.text;
  });
  for (const auto& counter : counters) {
    bind_counter(entry[counter.first], [&](sdk::Figure figure) {
      annotator.*counter.second = figure.value_or(0);
      readable = readable && figure;
    });
  }
  bind_counter(entry["analysisTasks"], [&](sdk::Figure count) { annotator.tasks = count; });
  entry.on_end([&] {
    if (readable) return summary.annotators.push_back(annotator);
    warnings.warn(
        {file, {}, "skipped an annotator whose figure is no number", annotator.name, true});
  });

  const json::Ending ending = json::Reader(root).read(file.open_text());
  if (ending.state != json::Ending::complete) {
    warnings.warn({file, ending.place, ending.cause, {}, true});
  }
  return summary;
}

Summary read_objects(const sdk::Entry& file, sdk::Sink& warnings) {
  const java::Document document(file);
  Summary summary{.timed_items = document.root()["casCount"].integer()};
  for (const java::Value& entry : document.root()["map"].map_values()) {
    if (!entry.is_whole()) continue;
    Annotator annotator{.name = entry["uniqueName"].text().value_or(""),
                        .display_name = entry["name"].text().value_or(""),
                        .tasks = entry["analysisTasks"].integer()};
    for (const auto& [field, counter] : counters) {
      annotator.*counter = entry[field].integer().value_or(0);
    }
    summary.annotators.push_back(std::move(annotator));
  }
  if (document.damage()) warnings.warn(sdk::loss_of(file, *document.damage()));
  return summary;
}

}  // namespace

Summary read_summary(const File& file, sdk::Sink& warnings) {
  return file.content == Content::summary_json ? read_json(file.entry, warnings)
                                               : read_objects(file.entry, warnings);
}

}  // namespace ducc
