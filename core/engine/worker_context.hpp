// What the engine's jobs share within one worker: the loaded plugins and the input tree.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "input/tree.hpp"
#include "plugin/call.hpp"
#include "plugin/library.hpp"
#include "worker/job.hpp"

namespace analyzer {

class WorkerContext : public WorkerState {
 public:
  WorkerContext(std::vector<EntryPtr> inputs_in_memory, Activity& shared_activity, bool is_forked)
      : tree(std::move(inputs_in_memory)), activity(shared_activity) {
    if (is_forked) isolate_plugins();
  }

  // Loads the job's plugin of this index, and from now on blames that plugin for a crash.
  const Library& use_plugin(const std::vector<PluginRef>& plugins, std::size_t index = 0) {
    activity.plugin_index = static_cast<int>(index);
    const std::string& path = plugins[index].file;
    return libraries_.try_emplace(path, path, activity).first->second;
  }

  void after_reply() override { last_parse.reset(); }

  InputTree tree;  // it keeps the last archive listed from one job to the next
  Activity& activity;
  // The last parse holds the whole model of a run. Freeing that is slow, so it follows the reply.
  std::unique_ptr<analyzer_call> last_parse;

 private:
  std::map<std::string, Library> libraries_;
};

}  // namespace analyzer
