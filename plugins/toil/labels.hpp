#pragma once

#include <string>
#include <string_view>

namespace toil {

// A job type without the numbers that CWL and WDL give to the jobs of a scatter:
// "CWLJob main.cwl.align.bwa.cwl" of "CWLJob main.cwl.align.17.bwa.cwl". Any other is as it is.
std::string folded_label(std::string_view type);

}  // namespace toil
