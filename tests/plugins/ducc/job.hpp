// Writes the JSON files of a synthetic DUCC job, for the tests of the ducc plugin.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/json_text.hpp"
#include "support/scratch.hpp"

// Returns a work item that was handed out at 1000 ms. A field in `more` replaces the default.
inline std::string item(int seq, const std::string& more = "", int operating = 1010,
                        int finish = 1100) {
  return double_quoted(fmt::format(
      "{{'seqNo':'{0}','wiId':'doc{0}','node':'n1','pid':'70','state':'ended','millisAtStart':1000,"
      "'millisAtQueued':1001,'millisAtOperating':{1},'millisAtFinish':{2}{3}}}",
      seq, operating, finish, more));
}

inline std::string annotator(const std::string& path, const std::string& name, std::int64_t total,
                             int max = 9, int min = 1, int items = 2) {
  return double_quoted(fmt::format(
      "'{0}':{{'name':'{1}','uniqueName':'{0}','analysisTime':{{'value':{2}}},'numProcessed':"
      "{{'value':{5}}},'analysisTimeMin':{{'value':{4}}},'analysisTimeMax':{{'value':{3}}}}}",
      path, name, total, max, min, items));
}

struct DuccJob : Scratch {
  // Writes the work items of job 7, as DUCC 2.0 and later do.
  void items(const std::vector<std::string>& records) const {
    write("7/work-item-state.json", fmt::format("{}\n", fmt::join(records, "\n")));
  }
  void summary(const std::vector<std::string>& annotators) const {
    write("7/job-performance-summary.json",
          fmt::format(R"({{"map":{{{}}},"casCount":2}})", fmt::join(annotators, ",")));
  }
};
