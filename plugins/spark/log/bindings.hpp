// Each bind() tells the decoder which JSON key fills each member of one event struct.
#pragma once

#include "spark/log/fields.hpp"

namespace spark {

// application_bindings.cpp
void bind(const Fields& json, LogStart& event, const Parts& parts);
void bind(const Fields& json, ApplicationStart& event, const Parts& parts);
void bind(const Fields& json, ApplicationEnd& event, const Parts& parts);
void bind(const Fields& json, EnvironmentUpdate& event, const Parts& parts);
void bind(const Fields& json, ResourceProfileAdded& event, const Parts& parts);
void bind(const Fields& json, RapidsBuildInfo& event, const Parts& parts);
void bind(const Fields& json, ExecutorAdded& event, const Parts& parts);
void bind(const Fields& json, ExecutorRemoved& event, const Parts& parts);
void bind(const Fields& json, BlockManagerAdded& event, const Parts& parts);
void bind(const Fields& json, BlockManagerRemoved& event, const Parts& parts);
void bind_block_manager(const Fields& json, BlockManagerId& id);

// scheduler_bindings.cpp
void bind(const Fields& json, JobStart& event, const Parts& parts);
void bind(const Fields& json, JobEnd& event, const Parts& parts);
void bind(const Fields& json, StageSubmitted& event, const Parts& parts);
void bind(const Fields& json, StageCompleted& event, const Parts& parts);
void bind(const Fields& json, StageExecutorMetrics& event, const Parts& parts);
void bind(const Fields& json, TaskStart& event, const Parts& parts);
void bind(const Fields& json, TaskEnd& event, const Parts& parts);

// sql_bindings.cpp
void bind(const Fields& json, SqlExecutionStart& event, const Parts& parts);
void bind(const Fields& json, SqlAdaptiveExecutionUpdate& event, const Parts& parts);
void bind(const Fields& json, SqlExecutionEnd& event, const Parts& parts);
void bind(const Fields& json, StreamTerminated& event, const Parts& parts);
void bind(const Fields& json, DriverAccumUpdates& event, const Parts& parts);

}  // namespace spark
