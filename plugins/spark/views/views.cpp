#include "spark/views/views.hpp"

namespace spark {
namespace {

constexpr Needs plans_and_accumulators = need::plans | need::accumulators;

constexpr View catalogue[] = {
    {"stages", "Each stage attempt, as the History Server has it", Section::none, need::history,
     views::stages},
    {"executors", "Each executor, as the History Server has it", Section::none, need::history,
     views::executors},

    {"application_information", "Application Information", Section::information, 0,
     views::application_information},
    {"application_log_path_mapping", "Application Log Path Mapping", Section::information, 0,
     views::application_log_path_mapping},
    {"data_source_information", "Data Source Information", Section::information,
     plans_and_accumulators, views::data_source_information},
    {"executor_information", "Executor Information", Section::information, 0,
     views::executor_information},
    {"job_information", "Job Information", Section::information, 0, views::job_information},
    {"sql_to_stage_information", "SQL to Stage Information", Section::information,
     plans_and_accumulators, views::sql_to_stage_information},
    {"spark_rapids_parameters_set_explicitly", "Spark Rapids parameters set explicitly",
     Section::information, 0, views::rapids_parameters, "Spark Rapids parameters"},
    {"spark_properties", "Spark Properties", Section::information, 0, views::spark_properties},
    {"system_properties", "System Properties", Section::information, 0, views::system_properties},
    {"rapids_accelerator_jar_and_cudf_jar", "Rapids Accelerator Jar and cuDF Jar",
     Section::information, 0, views::rapids_jars, "Rapids 4 Spark Jars"},
    {"sql_plan_metrics_for_application", "SQL Plan Metrics for Application", Section::information,
     plans_and_accumulators | need::sql_values, views::sql_plan_metrics, "SQL Plan Metrics"},
    {"stage_level_all_metrics", "Stage Level All Metrics", Section::information,
     need::accumulators | need::sql_values | need::internal_values, views::stage_level_all_metrics,
     "Stage Level Metrics"},
    {"wholestagecodegen_mapping", "WholeStageCodeGen Mapping", Section::information, need::plans,
     views::wholestagecodegen_mapping, "WholeStagecodeGen Mapping"},

    {"job_level_aggregated_task_metrics", "Job level aggregated task metrics", Section::analysis,
     need::task_totals, views::job_level_task_metrics, "Job metrics"},
    {"stage_level_aggregated_task_metrics", "Stage level aggregated task metrics",
     Section::analysis, need::task_totals, views::stage_level_task_metrics, "Stage metrics"},
    {"sql_level_aggregated_task_metrics", "SQL level aggregated task metrics", Section::analysis,
     need::task_totals | need::descriptions, views::sql_level_task_metrics, "SQL metrics"},
    {"io_metrics", "IO Metrics", Section::analysis, need::task_totals, views::io_metrics},
    {"sql_duration_and_executor_cpu_time_percent", "SQL Duration and Executor CPU Time Percent",
     Section::analysis, need::task_totals | need::plans, views::sql_duration_and_cpu_percent},
    {"shuffle_skew_check", "Shuffle Skew Check", Section::analysis, need::task_totals,
     views::shuffle_skew_check, "", " (When task's Shuffle Read Size > 3 * Avg Stage-level size)"},

    {"failed_tasks", "Failed Tasks", Section::health, need::failed_tasks, views::failed_tasks},
    {"failed_stages", "Failed Stages", Section::health, 0, views::failed_stages},
    {"failed_jobs", "Failed Jobs", Section::health, 0, views::failed_jobs},
    {"removed_blockmanagers", "Removed BlockManagers", Section::health, 0,
     views::removed_blockmanagers},
    {"removed_executors", "Removed Executors", Section::health, 0, views::removed_executors},
    {"unsupported_sql_plan", "Unsupported SQL Plan", Section::health, need::plans,
     views::unsupported_sql_plan, "Unsupported SQL Ops"},
    {"sql_ids_cleaned_for_alignment", "SQL Ids Cleaned For Alignment", Section::health,
     need::plans | need::plan_texts, views::sql_ids_cleaned_for_alignment},

    {"spark_rapids_build_info", "How the RAPIDS plugin and cuDF were built", Section::own_file, 0,
     views::rapids_build_info},
    {"plan_descriptions", "The last physical plan of each SQL execution", Section::own_file,
     need::plan_texts, views::plan_descriptions},
};

}  // namespace

std::span<const View> all_views() { return catalogue; }

}  // namespace spark
