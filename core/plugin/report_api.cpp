// Implements the functions of report.h, with which a plugin builds its own reports and layouts.
#include "plugin/abi_convert.hpp"
#include "plugin/call.hpp"

namespace analyzer {
namespace {

std::int32_t wants_report(analyzer_call* call, analyzer_text name) {
  return guarded_value(
      call, [&] { return call->needs && contains(call->needs->reports, view_of(name)); });
}

std::int32_t wants_classic(analyzer_call* call) { return call->needs && call->needs->classic; }

analyzer_table_id open_table(analyzer_run* run, analyzer_text report,
                             const analyzer_column* columns, std::size_t column_count) {
  return guarded_value(&run->call, [&] {
    analyzer_run::OpenTable table{string_of(report)};
    for_each_sized(columns, column_count, [&](const analyzer_column& given) {
      Column column{run->text(given.name), type_from_abi(given.type), run->text(given.unit)};
      if (column.name == "run" || find_named(table.columns, column.name) ||
          column.type == Type::null) {
        throw InterfaceViolation("the column '" + column.name +
                                 "' has no type, or its name is taken");
      }
      table.columns.push_back(std::move(column));
    });
    const std::lock_guard lock(run->mutex);
    if (!find_named(run->call.plugin.reports, table.name) || find_named(run->tables, table.name) ||
        table.columns.empty()) {
      throw InterfaceViolation("the report '" + table.name +
                               "' is not in the descriptor, is open already, or has no columns");
    }
    run->tables.push_back(std::move(table));
    return static_cast<analyzer_table_id>(run->tables.size());
  });
}

analyzer_status add_rows(analyzer_sink* sink, analyzer_table_id table, const analyzer_value* cells,
                         std::size_t cell_count) {
  ++sink->run.call.activity.batches_added;
  return guarded(&sink->run.call, [&] {
    TableBuilder& rows = sink->rows_of(table);
    const std::size_t width = rows.columns().size();
    if (cell_count % width != 0) throw InterfaceViolation("the cells do not make whole rows");
    const std::size_t given = span_of(cells, cell_count).size() / width;
    const std::size_t most_rows = sink->run.call.needs->most_plugin_rows;
    const std::size_t kept = std::min(given, most_rows - std::min(most_rows, rows.row_count()));
    rows.add_rows(kept, [=](std::size_t row, std::size_t column) {
      Value cell;
      read_value(cells[row * width + column], cell);
      return cell;
    });
    rows.leave_out(given - kept);
  });
}

analyzer_status mark_unavailable(analyzer_run* run, analyzer_text report, analyzer_text reason) {
  return guarded(&run->call, [&] {
    const std::lock_guard lock(run->mutex);
    run->model.unavailable_reports[message_text(report)] = message_text(reason);
  });
}

analyzer_status write_classic(analyzer_run* run, analyzer_text bytes) {
  return guarded(&run->call, [&] {
    const std::lock_guard lock(run->mutex);
    run->classic.append(view_of(bytes));
  });
}

// These checks let a plugin write only where the user said, whatever names an input contains.
std::string output_path(const analyzer_call& call, const std::string& option,
                        const std::string& name) {
  const OptionInfo* info = find_named(call.plugin.options, option);
  const auto given = call.options.find(option);
  if (!info || !info->output_path || given == call.options.end()) {
    throw InterfaceViolation("--" + option + " is no output path that the user gave");
  }
  if (name.starts_with('/') || contains(split(name, '/'), "..") ||
      name.find('\0') != std::string::npos) {
    throw InterfaceViolation("the file '" + name + "' would lie outside --" + option);
  }
  return name.empty() ? given->second : path_below(given->second, name);
}

analyzer_status write_classic_file(analyzer_run* run, analyzer_text option, analyzer_text name,
                                   analyzer_text bytes) {
  return guarded(&run->call, [&] {
    const std::string path = output_path(run->call, string_of(option), string_of(name));
    const std::lock_guard lock(run->mutex);
    analyzer_run::OpenFile& file = run->classic_files[path];
    file.in_output_folder = name.size > 0;
    file.bytes.append(view_of(bytes));
  });
}

}  // namespace

const analyzer_report_api report_api{
    .size = sizeof(analyzer_report_api),
    .wants_report = with_handles<wants_report>,
    .wants_classic = with_handles<wants_classic>,
    .open_table = with_handles<open_table>,
    .add_rows = with_handles<add_rows>,
    .mark_unavailable = with_handles<mark_unavailable>,
    .write_classic = with_handles<write_classic>,
    .write_classic_file = with_handles<write_classic_file>,
};

}  // namespace analyzer
