#include "hccl/rank_form.hpp"

#include "hccl/matrix_merge.hpp"
#include "hccl/totals.hpp"

namespace hccl {
namespace {

// What one thread has read from one rank's file.
struct FileResult {
  Communicators communicators;
  MatrixMerge matrix;
  std::optional<Output> records;

  void note(const Operator& op) { communicators.insert({op.in_p2p_section, op.suffix}); }
};

void read_communicators(const CommunicationFile& file, FileResult& result, sdk::Sink* warnings) {
  read_file(file, {.on_operator = [&](Operator& op) { result.note(op); }}, warnings);
}

void read_links(const CommunicationFile& file, FileResult& result, sdk::Sink& warnings) {
  const auto on_operator = [&](Operator& op) {
    result.note(op);
    result.matrix.add(op);
  };
  const auto on_link = [&](const Operator&, const Link& link) {
    result.matrix.add(file.rank, link);
  };
  read_file(file, {.on_operator = on_operator, .on_link = on_link}, &warnings);
}

// `rank_sets` must be complete if the tables want records, and is otherwise not used.
void read_records(const CommunicationFile& file, const RankSets& rank_sets, FileResult& result,
                  Output piece) {
  Output& output = result.records.emplace(std::move(piece));
  const bool for_tables = output.tables.wants_records();
  Totals totals(OriginalTool::msprof);
  FileHandlers handlers{.wants_transport_details = output.tables.wants_transports()};
  handlers.on_operator = [&](Operator& op) {
    if (for_tables) {
      op.rank_set = rank_sets.of(op);
    } else {
      result.note(op);
    }
  };
  handlers.on_record = [&](const Operator& op, Rank rank, const Record& record) {
    output.add(op, rank, record);
    if (for_tables) totals.add(op, rank, record);
  };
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

  const std::vector<CommunicationFile>& files = profile.rank_files;
  std::vector<FileResult> results(files.size());
  RankSets rank_sets;
  output.warnings.parallel_for(files.size(), [&](std::size_t i, sdk::Sink& sink) {
    if (files[i].layout.is_matrix && merges_links) {
      read_links(files[i], results[i], sink);
    } else if (!files[i].layout.is_matrix && merges_records) {
      if (needs_sets_first) return read_communicators(files[i], results[i], nullptr);
      read_records(files[i], rank_sets, results[i], output.piece(sink));
    } else if (merges_links || needs_sets_first) {
      read_communicators(files[i], results[i], &sink);
    }
  });
  MatrixMerge matrix;
  for (std::size_t i = 0; i < files.size(); ++i) {
    rank_sets.add(results[i].communicators, files[i].rank);
    matrix.append(std::exchange(results[i].matrix, {}));
  }
  rank_sets.finish();
  output.warnings.parallel_for(
      needs_sets_first ? files.size() : 0, [&](std::size_t i, sdk::Sink& sink) {
        if (!files[i].layout.is_matrix)
          read_records(files[i], rank_sets, results[i], output.piece(sink));
      });
  for (FileResult& result : results) {
    if (result.records) output.merge(*result.records);
  }
  matrix.write(rank_sets, profile.input, output);
}

}  // namespace hccl
