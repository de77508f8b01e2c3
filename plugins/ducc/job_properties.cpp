#include "ducc/job_properties.hpp"

#include <cmath>

#include <fmt/format.h>

namespace ducc {

using analyzer::sdk::as_comment;
using analyzer::sdk::as_comments;

double whole_gigabytes(double bytes) { return std::ceil(bytes / (1 << 30)); }

std::string write_job_properties(const analyzer::sdk::Tuning& tuning) {
  std::string text =
      as_comment(
          "Put these lines at the end of the job's file for ducc_submit --specification. An "
          "option on the command line wins over that file.") +
      as_comments(tuning.summary);
  for (const analyzer::sdk::Suggestion& each : tuning.suggestions) {
    const auto amount =
        static_cast<double>(analyzer::sdk::whole_number(each.suggested).value_or(0));
    if (each.samples == 0 || amount <= 0) continue;
    if (each.setting == "requested_memory") {
      text += as_comments({each.reason +
                           " DUCC rounds this size in GB up to whole shares. Keep -Xmx in "
                           "process_jvm_args below it, or the heap can outgrow it."}) +
              fmt::format("process_memory_size = {:.0f}\n", whole_gigabytes(amount));
    } else if (each.setting == "requested_time") {
      // The limit reserves nothing, so a lower one could only make a longer work item fail.
      text += as_comments(
                  {each.reason + " To stop a work item that hangs, set this limit in minutes:"}) +
              fmt::format("# process_per_item_time_max = {:.0f}\n", std::ceil(amount / 60e9));
    }
  }
  return text + as_comments(tuning.other_causes);
}

}  // namespace ducc
