// The target for Spark's decoder and the application that adds up its events. The target `spark`
// reaches them too, but the plugin builds a decoder for each log, which takes longer than reading
// a few lines.
#include "fuzz/seeds.hpp"
#include "fuzz/targets.hpp"
#include "spark/application/application.hpp"
#include "spark/log/decoder.hpp"

namespace fuzz {
namespace {

void read_spark_events(std::string_view bytes) {
  constexpr spark::Needs everything = ~spark::Needs{0};
  static const spark::Decoder decoder(spark::fields_for(everything));
  analyzer::json::Lines lines(source_of(bytes), std::bind_front(&spark::Decoder::root_of, &decoder),
                              1);
  spark::Application application(1, "in", everything);
  while (lines.next()) {
    const auto decoded = spark::Decoder::decode(lines);
    if (spark::Event* const* event = std::get_if<spark::Event*>(&decoded))
      application.add(std::move(**event));
  }
  application.finish();
}

// Each seed is one line. The fuzzer joins them.
analyzer::Strings spark_event_seeds() {
  analyzer::Strings lines;
  for (const Files& files : seeds_of("spark")) {
    if (!files.contains("in")) continue;
    for (const std::string& log : small_seeds(files))
      analyzer::append_missing(lines, analyzer::split(log, '\n'));
  }
  return lines;
}

}  // namespace

std::vector<Target> spark_targets() {
  return {{"spark_events", "plugins/spark/log", spark_event_seeds, read_spark_events}};
}

}  // namespace fuzz
