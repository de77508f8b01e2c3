// Tells the user when the reports or options in a request do not fit the plugins or the runs.
#pragma once

#include "engine/catalog.hpp"
#include "engine/request.hpp"
#include "model/report_schemas.hpp"

namespace analyzer {

constexpr std::string_view own_reports_stay_whole =
    "--where and --group-by leave a plugin's own reports whole";

// These two throw UsageError. `plugins` lists the plugins that will read the inputs.
void check_reports(const ReportSelection& selection, const std::vector<PluginInfo>& plugins,
                   Catalog& catalog);
// `what` names the kind of report in the message.
void check_report_names(const ReportSelection& selection, const ReportSchemas& known,
                        std::string_view what);

// Adds a note for each option that had no effect on some of the output.
void note_ignored_options(const Request& request, Result& result);
// Adds a note for each run that has only totals for some of its tasks.
void note_missing_events(Result& result);

}  // namespace analyzer
