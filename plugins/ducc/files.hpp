// Recognises DUCC's files. Names find the files in a job's folder; content tells their layout.
#pragma once

#include <optional>
#include <vector>

#include <analyzer/sdk.hpp>

namespace ducc {

namespace sdk = analyzer::sdk;

// The layout of a file. The numbers are the DUCC versions that write it.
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

// A file whose layout has been detected from its first bytes.
struct File {
  explicit File(const sdk::Entry& file);

  sdk::Entry entry;
  Content content = Content::unusable;
  std::optional<sdk::Error> problem;  // set if the file has none of DUCC's layouts
};

// Finds the files in a job's folder. The user may have compressed any of them.
class JobFolder {
 public:
  explicit JobFolder(const sdk::Entry& folder) : listing_(folder.list()) {}

  // Whether the folder has statistics files, and no job folders as a whole log directory would.
  bool is_of_one_job() const;
  // These two return the best source first. The files of one source are all read, in order.
  std::vector<std::vector<sdk::Entry>> work_item_sources() const;
  std::vector<sdk::Entry> summaries() const;
  // Returns the history files that a user has copied into the folder.
  std::vector<sdk::Entry> histories() const;

 private:
  std::vector<sdk::Entry> named(std::initializer_list<std::string_view> names) const;

  std::vector<sdk::Entry> listing_;
};

// Whether an entry of a job's folder is one of that job's files, or a backup of one.
bool belongs_to_job(const sdk::Entry& folder, const sdk::Entry& entry);

bool is_named_like_statistics(const sdk::Entry& entry);
bool is_named_like_history(const sdk::Entry& entry);
// Whether this is one of the two lists that a running driver keeps. Either list may be empty.
bool is_running_list(const sdk::Entry& file);
// Whether this is the running driver's list of unfinished items.
bool is_active_list(const sdk::Entry& file);

// Returns "33" for "33", "33.dwj" or "33.tar.gz", and the whole name if it has no numeric id.
std::string_view job_id_in(std::string_view name);

}  // namespace ducc
