#include "pytorch/kineto.hpp"

#include <analyzer/trace.hpp>

#include "pytorch/trace_builder.hpp"

namespace pytorch {
namespace {

namespace json = analyzer::json;
namespace trace = analyzer::trace;

// These bounds keep every sum of times within 64 bits. The first is the year 2116.
constexpr std::int64_t latest_time_ns = std::int64_t{1} << 62;
constexpr std::int64_t longest_event_ns = 1'000'000'000'000'000;

// Traces of 2021 have the second name of each pair, some of which other programs use too.
constexpr std::pair<std::string_view, Category> categories[] = {
    {"cpu_op", Category::host_operator},
    {"operator", Category::host_operator},
    {"cuda_runtime", Category::launch},
    {"runtime", Category::launch},
    {"gpu_memcpy", Category::copy},
    {"memcpy", Category::copy},
    {"gpu_memset", Category::copy},
    {"memset", Category::copy},
    {"kernel", Category::kernel},
    {"cuda_driver", Category::launch},
    {"user_annotation", Category::annotation},
};

Category category_of(const trace::Event& event) {
  for (const auto& [name, category] : categories) {
    if (sdk::equal_ignoring_case(name, event.category)) return category;
  }
  return Category::other;
}

void bind(json::Node& node, sdk::Figure& figure) {
  node.on_value([&figure](const json::Value& value) { figure = value.integer(); });
}

void bind(json::Node& node, std::string& text) {
  node.on_value([&text](const json::Value& value) {
    if (value.is_scalar() && value.kind != json::Kind::null) text = value.text;
  });
}

// Reads no other keys, because users put their environment there, with its secrets.
void bind(json::Node& node, DistributedInfo& info) {
  bind(node["rank"], info.rank);
  bind(node["world_size"], info.world_size);
  bind(node["pg_count"], info.process_groups);
  bind(node["backend"], info.backend);
  bind(node["nccl_version"], info.nccl_version);
}

void bind(json::Node& node, Arguments& arguments) {
  bind(node["stream"], arguments.stream);
  bind(node["correlation"], arguments.correlation);
  bind(node["Collective name"], arguments.collective_name);
  bind(node["In msg nelems"], arguments.elements_in);
  bind(node["Out msg nelems"], arguments.elements_out);
  bind(node["dtype"], arguments.element_type);
  bind(node["Group size"], arguments.group_size);
  bind(node["Process Group Name"], arguments.group);
  bind(node["Process Group Description"], arguments.role);
  bind(node["Seq"], arguments.sequence);
}

std::optional<Interval> time_of(const trace::Event& event) {
  if (!event.time_ns || !event.duration_ns) return std::nullopt;
  const std::int64_t start_ns = *event.time_ns, duration_ns = *event.duration_ns;
  const bool is_possible = duration_ns >= 0 && duration_ns < longest_event_ns &&
                           start_ns > -latest_time_ns / 2 &&
                           start_ns < latest_time_ns - duration_ns;
  return is_possible ? std::optional(Interval{start_ns, start_ns + duration_ns}) : std::nullopt;
}

}  // namespace

std::optional<DistributedInfo> peek_at_trace(const sdk::Entry& file) {
  trace::Reader reader(file);
  if (reader.is_bare_array()) return std::nullopt;
  DistributedInfo info;
  bool is_kineto = false, has_kineto_id = false;
  const auto note_sign = [&](const json::Value&) { is_kineto = true; };
  reader.top_level("deviceProperties").on_value(note_sign);
  bind(reader.top_level("distributedInfo").on_value(note_sign), info);
  reader.on_begin([&] { has_kineto_id = false; });
  for (const char* key : {"correlation", "External id", "external id"}) {
    reader.arguments()[key].on_value([&](const json::Value&) { has_kineto_id = true; });
  }
  reader.peek(1 << 20, [&](const trace::Event& event) {
    // A category such as "kernel" or "runtime" is too common a word to prove anything alone.
    if (category_of(event) != Category::other)
      is_kineto = is_kineto || has_kineto_id || sdk::contains(event.category, "_");
    if (is_kineto && info.rank) reader.stop();
  });
  return is_kineto ? std::optional(info) : std::nullopt;
}

RankTrace read_trace(const sdk::Entry& file, sdk::Sink& warnings, unsigned threads) {
  RankTrace rank{file};
  TraceBuilder builder(rank);
  Arguments arguments;
  sdk::Figure base_ns = 0;
  trace::Reader reader(file);
  bind(reader.top_level("distributedInfo"), rank.info);
  bind(reader.top_level("baseTimeNanoseconds"), base_ns);
  bind(reader.arguments(), arguments);
  reader.on_begin([&] { arguments.clear(); });
  rank.is_whole = reader.read(warnings, threads, [&](const trace::Event& event) {
    if (event.phase != std::string_view("X")) return;
    const Category category = category_of(event);
    if (category == Category::other && arguments.stream < 0) return;
    if (const auto time = time_of(event)) {
      builder.add({category, event.name, event.thread, *time}, arguments);
    } else {
      warnings.warn({file,
                     {},
                     "skipped an event whose ts or dur is no possible time",
                     "event " + std::to_string(event.number),
                     true});
    }
  });
  builder.finish();
  if (base_ns >= 0 && base_ns < latest_time_ns) {
    rank.base_ns = *base_ns;
  } else {
    warnings.warn({file, {}, "baseTimeNanoseconds is no possible time, and is read as 0"});
  }
  return rank;
}

}  // namespace pytorch
