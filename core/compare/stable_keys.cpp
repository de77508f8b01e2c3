#include "compare/stable_keys.hpp"

#include <re2/re2.h>

namespace analyzer {

std::string without_random_ids(std::string key) {
  static const RE2 uuid("[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}");
  RE2::GlobalReplace(&key, uuid, "*");
  return key;
}

std::string without_source_names(std::string key) {
  // "count at /app/job.py"
  static const RE2 call_site(R"( at [^@]*?\.(py|scala|java|kt|R|sql|ipynb|go)\b)");
  // "CWLJob main.cwl.align.bwa.cwl"
  static const RE2 file(R"(([^\s.]*/)?[^\s./]+\.(py|scala|java|go|cwl|wdl|nf|smk)\b)");
  // "JobFunctionWrappingJob.pipeline.align"
  static const RE2 module(R"(^(\w+Job)\.[\w.]+\.(\w+)$)");
  key = without_random_ids(std::move(key));
  RE2::GlobalReplace(&key, call_site, " at *");
  RE2::GlobalReplace(&key, file, R"(*.\2)");
  RE2::Replace(&key, module, R"(\1.*.\2)");
  return key;
}

}  // namespace analyzer
