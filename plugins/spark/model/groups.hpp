// Reports an application's stage attempts, jobs and queries to the host as nested groups.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <analyzer/sdk.hpp>

#include "spark/application/application.hpp"
#include "spark/model/group_keys.hpp"
#include "spark/model/recomputation.hpp"
#include "spark/model/stage_labels.hpp"

namespace spark {

inline sdk::Name name_or_none(const sdk::Run& run, const std::string& text) {
  return text.empty() ? 0 : run.name(text);
}

std::string query_name(Id id);

class Groups {
 public:
  // `app` and `run` must outlive this object.
  Groups(const Application& app, sdk::Run& run) : app_(app), run_(run) {}

  void add(const JobStart& job);
  // Returns the attempt's group name. This makes it a group even if the log lacks its submission.
  sdk::Name name_of(StageAttemptId id);
  // Returns when the attempt ended, or when its job ended if the log lacks the attempt's end.
  Figure end_ms_of(StageAttemptId id) const;
  // Sends all groups to the host. Call it after the last event.
  void describe();

  StageLabels labels;
  StageCatalogue facts;  // empty unless details are wanted

 private:
  // A stage as JobStart lists it, before the job runs or skips it.
  struct ListedStage {
    StageInfo info;
    std::vector<Id> jobs;
  };

  struct Submission {
    Figure time_ms;
    sdk::Name attempt;
  };

  std::string key_of(const StageInfo& stage, KeyBuilder& keys) const;
  void describe_stage(StageAttemptId id, sdk::Name name, const std::string& key);
  // Returns the attributes by which the host's rules and the advice tell the causes apart.
  Properties attributes_of(const StageInfo& stage, const Job& job) const;
  void find_shared_data();
  void name_coming_stages();
  void list_submissions();
  void describe_jobs();
  void describe_queries();
  const StageInfo* info_of(StageAttemptId id) const;
  std::optional<Id> job_of(const StageInfo& stage) const;
  std::vector<sdk::Name> inputs_of(const StageInfo& stage) const;
  std::optional<Id> stage_that_ran_for(Id stage) const;

  const Application& app_;
  sdk::Run& run_;
  std::map<StageAttemptId, sdk::Name> names_;
  std::map<Id, ListedStage> listed_;
  std::map<Id, std::vector<Id>> stages_by_rdd_;        // the stages that ran, in order of id
  std::map<Id, std::vector<Submission>> submissions_;  // by stage, in order of time
  std::map<Id, SharedData> shared_data_;               // by stage
};

}  // namespace spark
