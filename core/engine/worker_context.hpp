#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/activity.hpp"
#include "engine/messages.hpp"
#include "input/tree.hpp"

struct analyzer_call;

namespace analyzer {

class Library;

// All that a worker does: the only place where plugin code runs. It keeps libraries loaded and the
// last archive listed from one request to the next.
class Service {
 public:
  Service(std::vector<EntryPtr> pipes, Activity& activity);
  ~Service();

  AnyAnswer answer(const Request& request);
  // Frees what the last request left. Done after its answer is sent, so that nobody waits for it.
  void tidy();

 private:
  PluginInfo handle(const DescribeRequest& request);
  Sights handle(const LookRequest& request);
  Summaries handle(const SummariseRequest& request);
  Located handle(const LocateRequest& request);
  Result handle(const AnalyseRequest& request);

  const Library& load(const std::string& path);
  std::vector<const Library*> load_all(const Strings& paths);

  InputTree tree_;
  Activity& activity_;
  std::map<std::string, std::unique_ptr<Library>> libraries_;
  std::unique_ptr<analyzer_call> last_parse_;
};

}  // namespace analyzer
