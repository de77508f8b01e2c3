// Reads the records or the matrix of a database, and passes them on as those of a JSON file are.
// A record's time and its transports lie in two tables, so the transports are held in memory.
#pragma once

#include "hccl/communication_file.hpp"

namespace hccl {

// Behaves as read_file(), which calls it.
bool read_communication_tables(const CommunicationFile& file, const FileHandlers& handlers,
                               sdk::Sink* warnings);

}  // namespace hccl
