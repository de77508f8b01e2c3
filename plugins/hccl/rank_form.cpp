#include "hccl/rank_form.hpp"

#include "hccl/matrix_merge.hpp"
#include "hccl/totals.hpp"

namespace hccl {
namespace {

void collect_ranks(const CommunicationFile& file, RankSets& rank_sets, sdk::Sink* warnings) {
  read_file(file, {.on_operator = [&](Operator& op) { rank_sets.add(op, file.rank); }}, warnings);
}

void read_links(const CommunicationFile& file, RankSets& rank_sets, MatrixMerge& matrix,
                sdk::Sink& warnings) {
  const FileHandlers handlers{
      .on_operator =
          [&](Operator& op) {
            rank_sets.add(op, file.rank);
            matrix.add(op);
          },
      .on_link = [&](const Operator&, const Link& link) { matrix.add(file.rank, link); }};
  read_file(file, handlers, &warnings);
}

void read_records(const CommunicationFile& file, RankSets& rank_sets, Output& output) {
  const bool for_tables = output.tables.wants_records();
  Totals totals(OriginalTool::msprof);
  const FileHandlers handlers{.on_operator =
                                  [&](Operator& op) {
                                    rank_sets.add(op, file.rank);
                                    if (for_tables) op.rank_set = rank_sets.of(op);
                                  },
                              .on_record =
                                  [&](const Operator& op, Rank rank, const Record& record) {
                                    output.add(op, rank, record);
                                    if (for_tables) totals.add(op, rank, record);
                                  },
                              .wants_transport_details = output.tables.wants_transports()};
  read_file(file, handlers, &output.warnings);
  totals.write(output.tables);
}

}  // namespace

void merge_ranks(const Profile& profile, Output& output) {
  const bool merges_records = !profile.merged_records && output.wants_records();
  const bool merges_links = !profile.merged_matrix && output.wants_links();
  // Each row of a table names its rank set, which is known only after a first pass over all files.
  // The model needs rank sets only when the links are merged, so one pass is enough for it.
  const bool needs_sets_first = merges_records && output.tables.wants_records();
  if (!merges_records && !merges_links) return;

  RankSets rank_sets;
  MatrixMerge matrix;
  for (const CommunicationFile& file : profile.rank_files) {
    if (file.layout.is_matrix && merges_links) {
      read_links(file, rank_sets, matrix, output.warnings);
    } else if (!file.layout.is_matrix && merges_records) {
      needs_sets_first ? collect_ranks(file, rank_sets, nullptr)
                       : read_records(file, rank_sets, output);
    } else if (merges_links || needs_sets_first) {
      collect_ranks(file, rank_sets, &output.warnings);
    }
  }
  for (const CommunicationFile& file : profile.rank_files) {
    if (needs_sets_first && !file.layout.is_matrix) read_records(file, rank_sets, output);
  }
  matrix.write(rank_sets, profile.input, output);
}

}  // namespace hccl
