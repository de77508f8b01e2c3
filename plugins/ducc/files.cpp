#include "ducc/files.hpp"

#include <array>

#include <analyzer/json.hpp>

#include "ducc/java_stream.hpp"

namespace ducc {
namespace {

namespace json = analyzer::json;

constexpr std::size_t head_bytes = 128 << 10;
constexpr std::string_view active_list = "work-item-state.active.json";
constexpr std::string_view finished_list = "work-item-state.json";
constexpr std::string_view old_json = "work-item-status.json";
constexpr std::string_view old_objects = "work-item-status.ser";
constexpr std::string_view summary_json = "job-performance-summary.json";
constexpr std::string_view summary_objects = "job-performance-summary.ser";

void recognise_objects(File& file, std::string_view head) {
  const std::string_view root = java::root_class(head);
  if (root == "DuccWorkJob") {
    file.content = Content::history;
  } else if (root == "PerformanceMetricsSummaryMap") {
    file.content = Content::summary_objects;
  } else if (root == "ConcurrentSkipListMap" &&
             (sdk::contains(head, "WorkItemState") || is_named_like_statistics(file.entry))) {
    file.content = Content::item_objects;
  } else if (root.empty()) {
    file.problem = file.entry.error("the Java stream is truncated");
  } else {
    file.problem = file.entry.error("it holds a serialised Java " + std::string(root) +
                                    ", but no DUCC job, work items or summary");
  }
}

sdk::Error problem_of(const File& file, const json::Ending& ending, bool was_read_whole) {
  const sdk::Entry& entry = file.entry;
  if (file.content == Content::no_records) return entry.error("it holds no records");
  if (file.content == Content::blank) {
    return entry.error(is_active_list(entry) ? "the file is empty, as no work item is unfinished"
                                             : "the file is empty, or truncated");
  }
  if (ending.state == json::Ending::invalid) {
    return entry.error("it is no DUCC file: " + ending.cause, ending.place);
  }
  if (ending.state == json::Ending::truncated && was_read_whole) {
    return entry.error("the JSON is truncated before any DUCC record", ending.place);
  }
  return entry.error("it is JSON, but holds no DUCC work items or summary");
}

void recognise_json(File& file, std::string_view head) {
  json::Node root;
  json::Reader reader(root);
  bool has_members = false;
  const auto expect = [&](json::Node& object, std::string_view wanted, Content content) {
    object.on_key([&, wanted, content](std::string_view key) {
      has_members = true;
      if (key != wanted) return;
      file.content = content;
      reader.stop();
    });
  };
  expect(root, "millisAtStart", Content::item_lines);
  expect(root.elements(), "millisAtStart", Content::item_array);
  expect(root.other_members(), "millisAtStart", Content::item_map);
  expect(root["map"].other_members(), "analysisTime", Content::summary_json);
  int summary_members = 0;  // both keys together identify a summary with no annotators
  for (const char* key : {"map", "casCount"}) {
    root[key].on_value([&](const json::Value&) {
      if (++summary_members == 2) file.content = Content::summary_json;
    });
  }
  root.elements().on_value([&](const json::Value&) { has_members = true; });
  bool closed = false;
  root.on_end([&] { closed = true; });

  const json::Ending ending = reader.read_text(head);
  // If the first lines of a list are damaged, recognise the list by a later line.
  if (file.content == Content::unusable && sdk::contains(head, "\n{\"seqNo\":") &&
      sdk::contains(head, "millisAt")) {
    file.content = Content::item_lines;
  }
  if (file.content != Content::unusable) return;
  const bool is_empty_container = ending.state == json::Ending::complete && closed && !has_members;
  if (is_empty_container) file.content = Content::no_records;
  if (ending.state == json::Ending::empty) file.content = Content::blank;
  file.problem = problem_of(file, ending, head.size() < head_bytes);
}

}  // namespace

bool holds_work_items(Content content) {
  return content >= Content::item_lines && content <= Content::item_objects;
}

bool holds_summary(Content content) {
  return content == Content::summary_json || content == Content::summary_objects;
}

File::File(const sdk::Entry& file) : entry(file) {
  std::string head;
  try {
    head = file.open_text().read_up_to(head_bytes);
  } catch (const sdk::Error& error) {
    problem = error;
    return;
  }
  if (!head.empty() && java::stream_magic.starts_with(head.substr(0, java::stream_magic.size()))) {
    recognise_objects(*this, head);
  } else {
    recognise_json(*this, head);
  }
}

std::vector<sdk::Entry> JobFolder::named(std::initializer_list<std::string_view> names) const {
  std::vector<sdk::Entry> found;
  for (const std::string_view name : names) {
    // Search backwards, so that a compressed file comes before its plain fallback.
    std::copy_if(listing_.rbegin(), listing_.rend(), std::back_inserter(found),
                 [&](const sdk::Entry& each) {
                   return !each.is_folder() && sdk::uncompressed_name(each.name()) == name;
                 });
  }
  return found;
}

bool JobFolder::is_of_one_job() const {
  const auto is_job = [](const sdk::Entry& each) {
    return each.is_folder() && sdk::whole_number(each.name()) &&
           std::ranges::any_of(each.list(), is_named_like_statistics);
  };
  return std::ranges::any_of(listing_, is_named_like_statistics) &&
         std::ranges::none_of(listing_, is_job);
}

std::vector<std::vector<sdk::Entry>> JobFolder::work_item_sources() const {
  std::vector<sdk::Entry> final_list;
  std::vector<sdk::Entry> running_lists;
  // Finished items are read last and so win, because the list of active items may be stale.
  for (const sdk::Entry& file : named({active_list, finished_list})) {
    (is_running_list(file) ? running_lists : final_list).push_back(file);
  }
  std::vector sources{final_list, running_lists};
  for (const sdk::Entry& file : named({old_json, old_objects})) sources.push_back({file});
  return sources;
}

std::vector<sdk::Entry> JobFolder::summaries() const {
  return named({summary_json, summary_objects});
}

std::vector<sdk::Entry> JobFolder::histories() const {
  std::vector<sdk::Entry> found;
  std::ranges::copy_if(listing_, std::back_inserter(found), is_named_like_history);
  return found;
}

bool belongs_to_job(const sdk::Entry& folder, const sdk::Entry& entry) {
  const std::string_view name = entry.name(), id = job_id_in(folder.name());
  if (entry.is_folder()) return false;
  if (name.starts_with("work-item-") || name.starts_with("job-performance-")) return true;
  if (!sdk::contains(name, ".dwj")) return false;
  // If the folder's name is not a job id, a history file belongs to it only if it is the only one.
  return sdk::whole_number(id) ? job_id_in(name) == id : JobFolder(folder).histories().size() <= 1;
}

bool is_named_like_statistics(const sdk::Entry& entry) {
  constexpr std::array names{active_list, finished_list, old_json,
                             old_objects, summary_json,  summary_objects};
  return !entry.is_folder() && sdk::is_one_of(sdk::uncompressed_name(entry.name()), names);
}

bool is_named_like_history(const sdk::Entry& entry) {
  return !entry.is_folder() && sdk::uncompressed_name(entry.name()).ends_with(".dwj");
}

bool is_active_list(const sdk::Entry& file) {
  return sdk::uncompressed_name(file.name()) == active_list;
}

bool is_running_list(const sdk::Entry& file) {
  if (file.name() != "work-item-state.json.gz") return file.name().starts_with("work-item-state.");
  // DUCC 1.1 gives this name to its final array, but a user may also have gzipped the running list.
  return File(file).content == Content::item_lines;
}

std::string_view job_id_in(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find('.'));
  return sdk::whole_number(stem) ? stem : name;
}

}  // namespace ducc
