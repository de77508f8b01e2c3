#include "hccl/step_table.hpp"

#include "hccl/database_layout.hpp"

namespace hccl {

std::optional<std::int64_t> read_step_table(const StepFile& file, sdk::Sink& warnings,
                                            const std::function<void(const StepTime&)>& take) {
  const Database database(file.entry);
  auto table = open_table(database, Subject::steps, !file.rank);
  if (!table) return 0;
  const auto step = table->column("step"), type = table->column("type"),
             index = table->column("index"), computing = table->column("computing"),
             communication = table->column("communication_not_overlapped"),
             free = table->column("free"), overlapped = table->column("overlapped"),
             bubble = table->column("bubble");
  const auto time_us = [&](TableReader::Column column) {
    const auto figure = table->real(column);
    return figure && std::isfinite(*figure) ? figure : std::nullopt;
  };
  std::int64_t rows = 0;
  const bool is_whole = table->read(&warnings, [&] {
    // Such a row holds the maxima over the ranks of a pipeline stage.
    if (!file.rank && table->text(type) == "stage") return;
    if (!file.rank && table->text(type) != "rank") table->reject(type);
    take({step_in(*table, step), file.rank ? *file.rank : table->natural(index), time_us(computing),
          time_us(communication), time_us(free), time_us(overlapped), time_us(bubble)});
    ++rows;
  });
  return is_whole ? std::optional(rows) : std::nullopt;
}

}  // namespace hccl
