#include "model/job_name.hpp"

#include <re2/re2.h>

#include <filesystem>

namespace analyzer {

bool is_named_by_path(const RunInfo& info) {
  const std::filesystem::path path(info.input);
  const std::string last = (path.has_filename() ? path : path.parent_path()).filename();
  return last == "." || last == ".." || info.name == last;
}

std::string job_name(std::string name, bool is_path) {
  static const RE2 archive_suffix(R"((\.(gz|zstd?|bz2|xz|lz4|tar|tgz|zip))+$)");
  static const RE2 id(
      R"([[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[0-9a-f]{12,}|[0-9A-F]{12,})");
  // A date or an id, including any time or further numeric parts that follow it.
  static const RE2 date(
      R"((#|\d{6,}|(19|20)\d\d[-_/.][01]?\d([-_/.][0-3]?\d)?|\d\d?[-/.]\d\d?[-/.](19|20)\d\d))"
      R"(([-T_ :.]\d\d+)*(Z|\+\d\d:?\d\d)?)");
  static const RE2 number(R"([\d#]+([-_:.T][\d#]+)*)");
  if (is_path) RE2::Replace(&name, archive_suffix, "");
  RE2::GlobalReplace(&name, id, "#");
  RE2::GlobalReplace(&name, is_path ? number : date, "#");
  return name;
}

}  // namespace analyzer
