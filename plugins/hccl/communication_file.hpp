// Reads the records or the matrix of one file, merged or of a single rank. It streams a JSON file,
// and hands a database to communication_tables.hpp.
#pragma once

#include <functional>

#include "hccl/layout.hpp"
#include "hccl/records.hpp"

namespace hccl {

// Each handler is optional. Its arguments are valid only during the call.
struct FileHandlers {
  // Called before the operator's records or links. It may set the operator's rank set.
  std::function<void(Operator&)> on_operator;
  std::function<void(const Operator&, Rank, const Record&)> on_record;
  std::function<void(const Operator&, const Link&)> on_link;
  // If this is false, a record's transports have only their type and size.
  bool wants_transport_details = false;
};

struct CommunicationFile {
  sdk::Entry entry;
  Layout layout;
  Rank rank = 0;  // the rank that wrote it, unless it is a merged file
  bool is_database = false;
};

// Returns whether the file was read to its end. The totals in a rank's own file are skipped.
// `warnings` may be null, so that a file which is read twice warns only once.
bool read_file(const CommunicationFile& file, const FileHandlers& handlers, sdk::Sink* warnings);

}  // namespace hccl
