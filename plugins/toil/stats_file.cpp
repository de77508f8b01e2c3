#include "toil/stats_file.hpp"

#include <fmt/format.h>

#include "toil/disk_report.hpp"

namespace toil {

StatsFileReader::StatsFileReader(bool keep_messages) {
  root_.on_key([this](std::string_view key) {
    recognised_ = recognised_ || key == "jobs" || key == "workers" || key == "total_time" ||
                  key == "total_clock" || key == "logs";
  });
  bind_jobs(root_["jobs"].elements());
  bind_worker(root_["workers"], keep_messages);
  bind_figure(root_, "total_time", file_.total_time_s);
  bind_figure(root_, "total_clock", file_.total_clock_s);
}

void StatsFileReader::bind_figure(json::Node& parent, std::string_view key,
                                  std::optional<double>& figure) {
  parent[key].on_value([this, key, &figure](const json::Value& value) {
    figure = value.real();
    if (figure && *figure >= 0) return;
    // Only a job's times may stay unknown. A worker's or leader's time also shows that it finished.
    const bool is_time_of_job = &figure == &job_.usage.time_s || &figure == &job_.usage.clock_s;
    figure = is_time_of_job ? std::nullopt : std::optional(0.0);
    bad_figures_.push_back(fmt::format("{} is {}, and {}", key, value.text,
                                       is_time_of_job ? "stays unknown" : "counts as 0"));
  });
}

void StatsFileReader::bind_usage(json::Node& node, Usage& usage) {
  bind_figure(node, "time", usage.time_s);
  bind_figure(node, "clock", usage.clock_s);
  bind_figure(node, "memory", usage.memory_kib);
  bind_figure(node, "disk", usage.disk_bytes);
  bind_figure(node, "requested_cores", usage.requested_cores);
}

void StatsFileReader::bind_jobs(json::Node& job) {
  job.on_value([this](const json::Value&) {
    job_ = {.type = "(unnamed)"};
    named_ = false;
  });
  job.on_end([this] {
    unnamed_jobs_ += named_ ? 0 : 1;
    file_.jobs.push_back(std::move(job_));
  });
  bind_usage(job, job_.usage);
  job["class_name"].on_value([this](const json::Value& name) {
    if (name.kind == json::Kind::null) return;
    job_.type = name.text;
    named_ = true;
  });
  job["start"].on_value([this](const json::Value& start) {
    if (const sdk::Figure ns = start.scaled(9); ns >= 0) {
      job_.start_s = start.real();
      job_.start_ns = ns;
    } else {
      bad_figures_.push_back(fmt::format("start is {}, and stays unknown", start.text));
    }
  });
  job["succeeded"].on_value([this](const json::Value& flag) {
    if (flag.kind != json::Kind::null) {
      job_.succeeded = flag.text != "False" && flag.text != "false";
    }
  });
}

void StatsFileReader::bind_worker(json::Node& worker, bool keep_messages) {
  worker.on_value([this](const json::Value&) { file_.has_workers_key = true; });
  worker.on_key([this](std::string_view) { file_.is_worker = true; });
  bind_usage(worker, file_.usage);
  bind_figure(worker, "jobs_run", file_.jobs_run);

  json::Node& messages = worker["logs_to_leader"];
  worker.alias("logsToMaster", messages);  // up to Toil 6.0
  json::Node& message = messages.elements();
  message.on_value([this](const json::Value&) { message_ = {}; });
  message.on_end([this, keep_messages] {
    if (auto report = parse_disk_report(message_.text)) disk_reports_.push_back(std::move(*report));
    if (keep_messages) file_.messages.push_back(std::move(message_));
  });
  message["text"].on_value([this](const json::Value& text) { message_.text = text.text; });
  message["level"].on_value([this](const json::Value& level) { message_.level = level.integer(); });
}

// Each job of a chain sends one report, in order. If the numbers differ, none is sure to match.
void StatsFileReader::attach_disk_reports() {
  if (disk_reports_.size() != file_.jobs.size()) return;
  for (std::size_t i = 0; i < file_.jobs.size(); ++i) {
    Job& job = file_.jobs[i];
    job.disk_report = std::move(disk_reports_[i]);
    // Only a failed job's id is needed, and a store may hold a million others.
    if (job.succeeded != false) std::string().swap(job.disk_report->job_id);
  }
}

std::optional<StatsFile> StatsFileReader::read(const sdk::Entry& entry, sdk::Sink& sink) {
  file_ = {};
  recognised_ = false;
  unnamed_jobs_ = 0;
  bad_figures_.clear();
  disk_reports_.clear();

  const json::Ending ending = reader_.read(entry.open_text());
  if (ending.state != json::Ending::complete || !recognised_) {
    const std::string why =
        ending.cause.empty() ? "it is no worker's or leader's record" : ending.cause;
    sink.warn({entry, ending.place, "skipped a stats file", why, true});
    return std::nullopt;
  }
  for (const std::string& figure : bad_figures_) {
    sink.warn({.file = entry, .cause = "a figure is negative or no number", .detail = figure});
  }
  if (unnamed_jobs_ > 0) {
    sink.warn({.file = entry, .cause = "a job has no class_name, and is listed as (unnamed)"});
  }
  attach_disk_reports();
  if (file_.total_time_s) file_.leader_end_ns = entry.modified_ns();
  return std::move(file_);
}

}  // namespace toil
