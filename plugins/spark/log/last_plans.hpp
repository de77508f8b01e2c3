// Adaptive execution logs a query's whole plan again after each stage, often a megabyte at a time.
// When only the last version is needed, this class avoids parsing the others.
#pragma once

#include <map>

#include "spark/log/event_stream.hpp"

namespace spark {

class LastPlans {
 public:
  using Take = std::function<void(Event&&)>;

  LastPlans(Take take, EventStream::Warn warn) : take_(std::move(take)), warn_(std::move(warn)) {}

  // Forwards the event to `take`. A plan update is held back instead, and the last one is decoded
  // and forwarded when its query ends.
  void add(Event&& event, const EventStream& stream);
  // Forwards the last update of each query that has not ended.
  void finish();

 private:
  struct Update {
    std::string line;
    sdk::Entry file;
    sdk::Place place;
  };

  void release(Id execution);

  Take take_;
  EventStream::Warn warn_;
  std::map<Id, Update> waiting_;
  std::optional<Decoder> decoder_;
};

}  // namespace spark
