// The nodes of each query's last plan as groups of kind `operator`.
#pragma once

#include "spark/model/groups.hpp"
#include "spark/model/plan_figures.hpp"

namespace spark {

class Operators {
 public:
  // All must outlive it. Without details it only tells `groups` what each stage does.
  Operators(const Application& app, Groups& groups, sdk::Run& run, bool with_details)
      : app_(app), groups_(groups), run_(run), with_details_(with_details) {}

  void add(const StageCompleted& stage) { totals_.add(stage.info.id, stage.accumulables); }
  void add(const TaskEnd& task) { totals_.add(task.info.stage, task.accumulables); }
  void add(const DriverAccumUpdates& driver) { totals_.add(driver); }
  void add(const JobStart& job);
  // Before the application takes it, and drops the plan.
  void add(const SqlExecutionEnd& end);
  void finish();

 private:
  // The metrics and names, which a run without plans does not have.
  struct Vocabulary {
    explicit Vocabulary(const sdk::Run& run);

    sdk::Metric rows_in, rows_out, time, bytes, files;
    sdk::Name kind, role, source, selection, detail;
  };

  void describe(Id execution, const Execution& query);
  void label_stages(const Execution& query, const std::vector<ElementFigures>& figures);
  void describe_nodes(Id execution, const Execution& query,
                      const std::vector<ElementFigures>& figures);
  std::vector<sdk::Attribute> attributes_of(const Execution& query, NodeId node,
                                            const ElementFigures& own) const;

  const Application& app_;
  Groups& groups_;
  sdk::Run& run_;
  bool with_details_;
  PlanTotals totals_;
  std::map<Id, std::vector<Id>> stages_;  // of the queries that have not ended
  std::map<Id, Execution> ended_early_;   // before one of their stages, as a failed query does
  std::optional<Vocabulary> words_;
};

}  // namespace spark
