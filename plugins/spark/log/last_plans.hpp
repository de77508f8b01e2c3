// Adaptive execution writes a query's whole plan again after each stage, often a megabyte at a
// time. Where only the last version is needed, the others are never parsed.
#pragma once

#include <map>

#include "spark/log/event_stream.hpp"

namespace spark {

class LastPlans {
 public:
  using Take = std::function<void(Event&&)>;

  LastPlans(Take take, EventStream::Warn warn) : take_(std::move(take)), warn_(std::move(warn)) {}

  // Passes on the stream's event, but an update only when its query ends, and then with its plan.
  void add(Event&& event, const EventStream& stream);
  // Passes on those of the queries that have not ended.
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
