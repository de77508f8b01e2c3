// Streams one communication file or matrix, in either form.
#pragma once

#include <functional>

#include "hccl/layout.hpp"
#include "hccl/records.hpp"

namespace hccl {

// Any may be left out. What they get is valid during the call.
struct FileHandlers {
  // Before the operator's records or links. It may give the operator its rank set.
  std::function<void(Operator&)> on_operator;
  std::function<void(const Operator&, Rank, const Record&)> on_record;
  std::function<void(const Operator&, const Link&)> on_link;
  // Without it, a record's transports have only their type and size.
  bool wants_transport_details = false;
};

struct CommunicationFile {
  sdk::Entry entry;
  Layout layout;
  Rank rank = 0;  // whose it is, unless it is merged
};

// Whether it was read to its end. A rank's own totals are passed over. Warnings go to `warnings`,
// if that is not null: a file that is read twice should warn once.
bool read_file(const CommunicationFile& file, const FileHandlers& handlers, sdk::Sink* warnings);

}  // namespace hccl
