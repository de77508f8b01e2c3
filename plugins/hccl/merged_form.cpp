#include "hccl/merged_form.hpp"

#include "hccl/totals.hpp"

namespace hccl {

void read_merged(const CommunicationFile& file, Output& output) {
  Tables& tables = output.tables;
  const bool wants_totals = file.layout.is_matrix ? tables.wants_links() : tables.wants_records();
  bool is_old = false;
  const auto take = [&](const Operator& op, const auto&... row) {
    if (op.is_total() && op.suffix.empty()) {
      is_old = true;
    } else {
      output.add(op, row...);
    }
  };
  const bool details = tables.wants_transports();
  const bool is_whole =
      read_file(file, {.on_record = take, .on_link = take, .wants_transport_details = details},
                &output.warnings);
  // Do not rebuild the totals of a truncated file: partial sums would look like complete ones.
  if (!is_whole || !is_old || !wants_totals) return;

  // An old-style total may come at the very end. Few files have one, so those are read twice.
  Totals totals(OriginalTool::insight);
  const auto sum = [&](const Operator& op, const auto&... row) { totals.add(op, row...); };
  read_file(file, {.on_record = sum, .on_link = sum, .wants_transport_details = details}, nullptr);
  totals.write(tables);
}

}  // namespace hccl
