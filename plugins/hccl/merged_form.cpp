#include "merged_form.hpp"

#include "totals.hpp"

namespace hccl {

void read_merged(const CommunicationFile& file, Output& output) {
  const Tables& tables = output.tables;
  const bool wants_totals = file.layout.is_matrix ? tables.wants_links() : tables.wants_records();
  // An old total may come last of all, so every file is summed.
  Totals totals(Rules::insight);
  bool is_old = false;
  const auto take = [&](const Operator& op, const auto&... row) {
    if (op.is_total() && op.suffix.empty()) {
      is_old = true;
      return;
    }
    output.add(op, row...);
    if (wants_totals) totals.add(op, row...);
  };
  const FileHandlers handlers{
      .on_record = take, .on_link = take, .wants_transport_details = tables.wants_transports()};
  // The sums of a part would pass for those of the whole.
  if (read_file(file, handlers, &output.warnings) && is_old) totals.write(output.tables);
}

}  // namespace hccl
