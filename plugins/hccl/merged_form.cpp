#include "hccl/merged_form.hpp"

#include "hccl/totals.hpp"

namespace hccl {
namespace {

// An old-style total may come at the very end. Few files have one, so those are simply read twice.
void write_new_totals(const CommunicationFile& file, Tables& tables) {
  Totals totals(OriginalTool::insight);
  const auto sum = [&](const Operator& op, const auto&... row) { totals.add(op, row...); };
  read_file(
      file,
      {.on_record = sum, .on_link = sum, .wants_transport_details = tables.wants_transports()},
      nullptr);
  totals.write(tables);
}

}  // namespace

void read_merged(const CommunicationFile& file, Output& output) {
  const Tables& tables = output.tables;
  const bool wants_totals = file.layout.is_matrix ? tables.wants_links() : tables.wants_records();
  bool is_old = false;
  const auto take = [&](const Operator& op, const auto&... row) {
    if (op.is_total() && op.suffix.empty()) {
      is_old = true;
    } else {
      output.add(op, row...);
    }
  };
  const FileHandlers handlers{
      .on_record = take, .on_link = take, .wants_transport_details = tables.wants_transports()};
  // Do not rebuild the totals of a truncated file: partial sums would look like complete ones.
  if (read_file(file, handlers, &output.warnings) && is_old && wants_totals) {
    write_new_totals(file, output.tables);
  }
}

}  // namespace hccl
