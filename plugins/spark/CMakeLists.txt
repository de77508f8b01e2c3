analyzer_add_plugin(spark
  java.cpp options.cpp plugin.cpp selection.cpp text.cpp
  application/accumulators.cpp application/application.cpp application/end_reason.cpp
  application/history.cpp application/lost_events.cpp application/plan.cpp application/profile.cpp
  application/task_totals.cpp
  log/accumulables.cpp log/application_bindings.cpp log/decoder.cpp log/event_stream.cpp
  log/fields.cpp log/last_plans.cpp log/layout.cpp log/recognition.cpp log/scan_paths.cpp
  log/scheduler_bindings.cpp log/secrets.cpp log/sql_bindings.cpp
  model/advice.cpp model/databricks.cpp model/groups.cpp model/keys.cpp model/measures.cpp
  model/model.cpp model/node_kinds.cpp model/node_sources.cpp model/operators.cpp model/outcome.cpp
  model/plan_figures.cpp model/query_advice.cpp model/run_info.cpp model/stage_labels.cpp
  output/classic.cpp output/sheets.cpp
  views/data_sources.cpp views/delta.cpp views/environment.cpp views/failures.cpp views/history.cpp
  views/information.cpp views/plans.cpp views/shuffle_skew.cpp views/sql_problems.cpp
  views/task_metrics.cpp views/views.cpp)
target_include_directories(spark PRIVATE .)
target_link_libraries(spark PRIVATE Analyzer::json Analyzer::unicode fmt::fmt)
