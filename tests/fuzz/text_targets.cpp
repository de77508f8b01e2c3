// The targets for the SDK's readers of tables and values.
#include <cmath>

#include <analyzer/table.hpp>

#include "fuzz/secret_targets.hpp"

namespace fuzz {
namespace {

namespace table = analyzer::table;
using analyzer::Strings;

void read_table(std::string_view bytes) {
  const auto has_id = [](std::span<const std::string> cells) {
    return cells.size() > 1 && cells[0] == "JobID";
  };
  for (const table::Layout& layout :
       {table::Layout{}, table::Layout{.columns = {"a", "b"}, .widths = {3, 4}},
        table::Layout{
            .is_heading = has_id, .rest_of_line = "State", .multiline_columns = {"JobName"}}}) {
    table::Reader rows(bytes, layout);
    for (std::int64_t line = 0; rows.next(); line = *rows.place().line) {
      require(rows.place().line > line, "a row does not follow the one before");
      if (!rows.problem().empty()) continue;
      require(rows.cells().size() == rows.headings().size(), "a sound row has another width");
      for (const std::string_view cell : rows.cells())
        require(!cell.starts_with(' ') && !cell.ends_with(' '), "a cell is not trimmed");
    }
  }
}

Strings table_seeds() {
  return {"Title\n\nJobID;JobName;State\n1;\"a;\"\"b\nc\";ok\r\n;;\n2;x\ny;z;z\nTotal;;\n",
          "JobID   JobName State\n----- --------- -----\n    1       a b    ok\n",
          "JobID^|^State\r1^|^ok\r", "JobID  State\n1      a b\n"};
}

// Whatever is read as a length or a size must be read back from its plain form.
void read_values(std::string_view bytes) {
  table::ValueReader reader;
  const auto unless_bad = [](auto read) -> decltype(read()) {
    try {
      return read();
    } catch (const table::BadValue&) {
      return std::nullopt;
    }
  };
  for (const std::string& text : analyzer::split(bytes, '\n')) {
    const auto number = unless_bad([&] { return reader.number(text); });
    require(!number || std::isfinite(*number), "a number is not finite");
    if (const auto ns = unless_bad([&] { return reader.duration_ns(text, 1000); }))
      require(reader.duration_ns(std::to_string(*ns) + "ns") == ns, "a length is not exact");
    if (const auto size = unless_bad([&] { return reader.size_bytes(text); }))
      require(reader.size_bytes(std::to_string(*size) + " B") == size, "a size is not exact");
    unless_bad([&] { return reader.timestamp_ns(text); });
  }
}

Strings value_seeds() {
  return {
      "1,234,567.8\n-1e-3\n97,5 %\nNA", "1d 2h 5.5s\n2-03:04:05.678\nPT1H30M\n1 day, 10:44:50",
      "3.4 GB\n9356K\n1 GiB",
      "2026-01-02T03:04:05.678+02:00\n13/02/26 1:00 PM\nThu Jan 2 03:04:05 2025\n1767225600123"};
}

}  // namespace

std::vector<Target> text_targets() {
  std::vector<Target> all{{"table", "sdk/table", table_seeds, read_table},
                          {"values", "sdk/table", value_seeds, read_values}};
  analyzer::append_all(all, secret_targets());
  return all;
}

}  // namespace fuzz
