#include "hccl/sources.hpp"

#include "hccl/step_times.hpp"

namespace hccl {
namespace {

sdk::Error misnamed(const sdk::Entry& file) {
  return file.error("it holds another kind of HCCL data than its name says");
}

}  // namespace

std::string_view text_file_for(Content content, bool is_merged) {
  if (content == Content::records) return is_merged ? merged_records_file : rank_records_file;
  if (content == Content::matrix) return is_merged ? merged_matrix_file : rank_matrix_file;
  return is_merged ? merged_steps_file : rank_steps_file;
}

void Sources::examine(Content content) {
  Result& best = results_[static_cast<int>(content)];
  const auto try_files = [&](std::string_view name, auto examine_file) {
    for (const sdk::Entry& file : files_) {
      if (!is_file_named(file, name) || (best.choice && best.choice->has_rows)) continue;
      const Result found = (this->*examine_file)(file, content);
      best.is_damaged = best.is_damaged || found.is_damaged;
      if (found.choice) best.choice = found.choice;
    }
  };
  try_files(text_file_for(content, !rank_), &Sources::examine_text);
  if (!rank_) return try_files(merged_database, &Sources::examine_database);
  for (const std::string_view name : rank_databases) try_files(name, &Sources::examine_database);
}

Sources::Result Sources::examine_text(const sdk::Entry& file, Content content) {
  std::optional<sdk::Error> problem;
  if (content == Content::steps) {
    problem = lack_of_step_rows({file, rank_});
  } else {
    const Layout expected{.is_merged = !rank_, .is_matrix = content == Content::matrix};
    const DetectedLayout found = recognise(file);
    // Keep a matrix with no links: its operators moved nothing, but show the rank's groups.
    if (found.has_no_records && expected.is_matrix && rank_) {
      return {Choice{.file = file, .has_rows = false}};
    }
    if (found.layout != expected) problem = found.problem.value_or(misnamed(file));
  }
  if (!problem) return {Choice{file}};
  problems_.push_back({file, *problem});
  return {.is_damaged = true};
}

Sources::Result Sources::examine_database(const sdk::Entry& file, Content content) {
  const auto [known, added] = surveys_.try_emplace(file.handle());
  DatabaseSurvey& survey = known->second;
  if (added) {
    databases_.push_back(file);
    survey = survey_database(file);
    if (!survey.problem && survey.is_merged == rank_.has_value()) survey.problem = misnamed(file);
    if (survey.problem) problems_.push_back({file, *survey.problem});
  }
  if (survey.problem) return {.is_damaged = true};
  if (survey[content].has_rows) return {Choice{.file = file, .is_database = true}};
  if (survey[content].problem) problems_.push_back({file, *survey[content].problem});
  return {.is_damaged = survey[content].problem.has_value()};
}

}  // namespace hccl
