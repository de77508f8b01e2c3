// Tells DUCC's files: in a job's folder by name, and which layout each has by content.
#pragma once

#include <optional>
#include <vector>

#include <analyzer/sdk.hpp>

namespace ducc {

namespace sdk = analyzer::sdk;

enum class Content {
  unusable,
  blank,         // no text at all
  no_records,    // an empty map or array
  item_lines,    // 1.1 while it runs, and from 2.0 on
  item_array,    // 1.1
  item_map,      // 1.0
  item_objects,  // 1.0's fallback, serialised
  summary_json,
  summary_objects,
  history,
};

bool holds_work_items(Content content);
bool holds_summary(Content content);

struct File {
  explicit File(const sdk::Entry& file);

  sdk::Entry entry;
  Content content = Content::unusable;
  std::optional<sdk::Error> problem;  // unless it has one of DUCC's layouts
};

// The user may have compressed any of its files.
class JobFolder {
 public:
  explicit JobFolder(const sdk::Entry& folder) : listing_(folder.list()) {}

  // It has statistics, and is no log directory into which some have strayed.
  bool is_of_one_job() const;
  // These two are in order of preference. The files of one source are read one after another.
  std::vector<std::vector<sdk::Entry>> work_item_sources() const;
  std::vector<sdk::Entry> summaries() const;
  // Those that a user copied here.
  std::vector<sdk::Entry> histories() const;

 private:
  std::vector<sdk::Entry> named(std::initializer_list<std::string_view> names) const;

  std::vector<sdk::Entry> listing_;
};

// Whether an entry of a job's folder is one of that job's files, or a backup of one.
bool belongs_to_job(const sdk::Entry& folder, const sdk::Entry& entry);

bool is_named_like_statistics(const sdk::Entry& entry);
bool is_named_like_history(const sdk::Entry& entry);
// One of the two files that a driver keeps while it runs. Either may be empty.
bool is_running_list(const sdk::Entry& file);
// The one of those with the unfinished items.
bool is_active_list(const sdk::Entry& file);

// "33" of the folder "33", of "33.dwj" and of "33.tar.gz".
std::string_view job_id_in(std::string_view name);

}  // namespace ducc
