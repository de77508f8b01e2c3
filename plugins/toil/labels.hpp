// Shortens the names of job types for display, so that the jobs of a scatter share a label.
#pragma once

#include <string>
#include <string_view>

namespace toil {

// Removes the indexes that CWL and WDL give to the jobs of a scatter: "CWLJob
// main.cwl.align.17.bwa.cwl" becomes "CWLJob main.cwl.align.bwa.cwl". Other names are unchanged.
std::string folded_label(std::string_view type);

}  // namespace toil
