#include "toil/saved.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "toil/store.hpp"

namespace toil {
namespace {

// This leaves room for a batch job's log before the JSON, and for JSON whose keys were sorted.
constexpr std::size_t probed_bytes = 1 << 20;

bool is_text_report(const sdk::Entry& file) {
  return sdk::contains("\n" + file.open_text().read_up_to(16 << 10), "\nBatch System: ");
}

class SavedReader {
 public:
  SavedReader(const sdk::Entry& file, sdk::Sink& sink) : file_(file), sink_(sink) {
    root_.on_key([this](std::string_view key) { keys_.emplace(key); });
    bind_number(root_, "total_run_time", summary_.total_run_time_s);
    bind_number(root_, "total_clock", summary_.total_clock_s);
    bind_setting("batch_system", summary_.settings.batch_system);
    bind_setting("default_memory", summary_.settings.default_memory);
    bind_setting("default_cores", summary_.settings.default_cores);
    bind_setting("max_cores", summary_.settings.max_cores);
    bind_aggregate(root_["worker"], summary_.workers);
    bind_aggregate(root_["jobs"], summary_.jobs);
    for (const Field field : fields) {
      bind_number(root_["jobs"], figure_key(field, per_worker_suffix),
                  summary_.jobs_per_worker[field]);
    }
    json::Node& types = root_["job_types"];
    types.on_key([this](std::string_view name) { type_ = {std::string(name)}; });
    bind_aggregate(types.other_members(), type_);
    types.other_members().on_end([this] { summary_.job_types.push_back(type_); });
  }

  Summary read() && {
    const json::Ending ending = json::Reader(root_).skip_log_lines().read(file_.open_text());
    const bool whole =
        ending.state == json::Ending::complete || ending.state == json::Ending::trailing_text;
    if (!whole) {
      throw file_.error(
          "it is no job store, nor whole output of `toil stats --raw`: " + ending.cause,
          ending.place);
    }
    if (!keys_.contains("total_run_time") || !keys_.contains("job_types")) {
      throw file_.error(
          "it is no output of `toil stats --raw`: the JSON lacks total_run_time or job_types");
    }
    if (ending.state == json::Ending::trailing_text) {
      sink_.warn({file_, ending.place, ending.cause, "it is ignored"});
    }
    warn_if_incomplete(
        file_, {.jobs = !summary_.job_types.empty(), .leader = summary_.total_run_time_s > 0},
        sink_);
    summary_.settings.max_cores = core_limit(summary_.settings.max_cores);
    std::ranges::stable_sort(summary_.job_types, {}, &Aggregate::name);
    return std::move(summary_);
  }

 private:
  template <class Number>
  void bind_number(json::Node& parent, const std::string& key, Number& number) {
    parent[key].on_value([this, key, &number](const json::Value& value) {
      if (const auto real = value.real()) {
        number = *real;
        return;
      }
      sink_.warn({.file = file_,
                  .cause = "left out a figure that is no number",
                  .detail = fmt::format("{} is {}", key, value.text)});
    });
  }

  void bind_setting(std::string_view key, std::optional<std::string>& setting) {
    root_[key].on_value([&setting](const json::Value& value) {
      if (value.kind != json::Kind::null) setting = value.text;
    });
  }

  void bind_aggregate(json::Node& node, Aggregate& aggregate) {
    bind_number(node, "total_number", aggregate.count);
    for (const Category category : categories) {
      for (const Field field : fields) {
        bind_number(node, figure_key(field, category_names[category]),
                    aggregate.figures[category][field]);
      }
    }
    node["excess_cpu"].on_value(
        [&aggregate](const json::Value& value) { aggregate.excess_cpu = value.integer(); });
  }

  const sdk::Entry& file_;
  sdk::Sink& sink_;
  json::Node root_;
  std::set<std::string> keys_;
  Summary summary_;
  Aggregate type_;
};

}  // namespace

int recognise_saved(const sdk::Entry& file) {
  // Two of these keys are enough, so that a truncated file still gets this plugin's error message.
  constexpr std::array signature_keys{"total_run_time", "job_types", "batch_system"};
  int seen = 0;
  json::Node root;
  json::Reader reader(root);
  root.on_key([&](std::string_view key) {
    if (sdk::is_one_of(key, signature_keys) && ++seen == 2) reader.stop();
  });
  reader.skip_log_lines().limit(probed_bytes).read(file.open_text());
  if (seen >= 2) return ANALYZER_CONFIDENCE_CERTAIN;
  // Below RELATED, so that there is no warning: such files usually lie beside their store, and
  // skipping them loses no run.
  return seen > 0 || has_stats_name(file) || is_text_report(file) ? ANALYZER_CONFIDENCE_RELATED - 1
                                                                  : ANALYZER_CONFIDENCE_NONE;
}

Summary read_saved(const sdk::Entry& file, sdk::Sink& sink) {
  if (has_stats_name(file)) {
    throw file.error("it is one record of a job store; name the store's folder instead");
  }
  try {
    return SavedReader(file, sink).read();
  } catch (const sdk::Error&) {
    if (!is_text_report(file)) throw;
    throw file.error(
        "it is the text report of `toil stats`, whose figures are rounded; save `toil stats "
        "LOCATOR --raw > stats.json` instead, or name the job store");
  }
}

}  // namespace toil
