// The classic layout: the output of DUCC's own tool, DuccPerfStats.
#include <analyzer/sdk/ahead.hpp>
#include <analyzer/unicode.hpp>
#include <fmt/format.h>

#include "ducc/order.hpp"
#include "ducc/reports.hpp"

namespace ducc {
namespace {

using analyzer::unicode::utf16_length;

// Prints lines of cells, either separated by tabs or padded to a width in UTF-16 units like Java's
// %Ns. Nothing is quoted, and a cell that is too wide pushes the later cells to the right.
class Printer {
 public:
  explicit Printer(bool tabs) : tabs_(tabs) {}

  bool has_headings() const { return !tabs_; }

  Printer& right(std::string_view text, std::size_t width) {
    separate();
    pad(utf16_length(text), width);
    if (tabs_ && sdk::is_formula(text)) text_ += '\'';
    text_ += text;
    return *this;
  }

  Printer& right(std::int64_t number, std::size_t width) {
    const fmt::format_int digits(number);
    separate();
    pad(digits.size(), width);
    text_.append(digits.data(), digits.size());
    return *this;
  }

  Printer& figure(std::optional<std::int64_t> number, std::size_t width) {
    return number ? right(*number, width) : right("null", width);
  }

  Printer& left(std::string_view text, std::size_t width = 0) {
    right(text, 0).pad(utf16_length(text), width);
    return *this;
  }

  Printer& dashes(std::size_t count, std::size_t width = 0) {
    return right(std::string(count, '-'), width);
  }

  void end_line() {
    text_ += '\n';
    in_line_ = false;
  }

  void flush(const sdk::Run& run) {
    run.write_classic(text_);
    text_.clear();
  }

 private:
  void separate() {
    if (in_line_) text_ += tabs_ ? '\t' : ' ';
    in_line_ = true;
  }

  void pad(std::size_t length, std::size_t width) {
    if (!tabs_ && length < width) text_.append(width - length, ' ');
  }

  bool tabs_;
  std::string text_;
  bool in_line_ = false;
};

void print_summary(const Summary& summary, Printer& out) {
  constexpr std::size_t figure_width = 16;
  std::size_t name_width = 1;
  for (const Annotator& each : summary.annotators) {
    name_width = std::max(name_width, utf16_length(each.name));
  }
  const std::size_t size = summary.annotators.size();
  const std::int64_t timed_items = summary.timed_items.value_or(0);
  if (out.has_headings()) {
    constexpr std::array<std::string_view, 4> headings{"Total Time", "Max Time", "Min Time",
                                                       "Items Processed"};
    out.left(fmt::format("Size: {} CASCount: {}", size, timed_items)).end_line();
    for (const std::string_view heading : headings) out.right(heading, figure_width);
    out.left("Name", name_width).end_line();
    for (const std::string_view heading : headings) out.dashes(heading.size(), figure_width);
    out.dashes(name_width).end_line();
  } else {
    out.left(fmt::format("{},{}", size, timed_items)).end_line();
  }
  for (const Annotator& each : summary.annotators) {
    for (const std::int64_t figure : {each.total_ms, each.max_ms, each.min_ms, each.items}) {
      out.right(figure, figure_width);
    }
    out.left(each.name, name_width).end_line();
  }
}

using ItemWidths = std::array<std::size_t, 7>;

ItemWidths widths_of(const WorkItems& items) {
  std::size_t id_width = 1;
  for (const WorkItem& item : items.all) {
    const std::string_view id = shown_id(items, item);
    if (id.size() > id_width) id_width = std::max(id_width, utf16_length(id));
  }
  std::size_t node_width = 1;
  for (TextId text_id = 0; text_id < items.text_id_count(); ++text_id) {
    if (items.is_node(text_id))
      node_width = std::max(node_width, utf16_length(shown_node(items, text_id)));
  }
  return {5, id_width, 10, 16, 16, node_width, 5};
}

void print_item(const WorkItems& items, const WorkItem& item, const ItemWidths& widths,
                Printer& out) {
  out.right(item.seq, widths[0]).right(shown_id(items, item), widths[1]);
  out.right(name_of(item.state), widths[2]);
  out.figure(items.queue_ms(item), widths[3]).figure(items.processing_ms(item), widths[4]);
  out.right(shown_node(items, item.node), widths[5]);
  out.right(items.text_of(item.pid).value_or(not_available), widths[6]).end_line();
}

void print_work_items(const WorkItems& items, Printer& out, const sdk::Run& run) {
  const ItemWidths widths = widths_of(items);
  if (out.has_headings()) {
    constexpr std::array headings{"Seq", "Id", "State", "QTime", "ProcTime", "Node", "PID"};
    for (std::size_t i = 0; i < widths.size(); ++i) out.right(headings[i], widths[i]);
    out.end_line();
    for (const std::size_t width : widths) out.dashes(width);
    out.end_line();
  }
  out.flush(run);

  constexpr std::size_t items_per_page = 1024;
  struct Page {
    std::span<const WorkItem> items;
    std::optional<Printer> out;
  };
  std::span<const WorkItem> rest = items.all;
  const auto take = [&](Page& page) {
    page.items = rest.first(std::min(rest.size(), items_per_page));
    rest = rest.subspan(page.items.size());
    if (!page.out) page.out = out;
    return !page.items.empty();
  };
  sdk::Ahead<Page> pages(run.threads(), take, [&](Page& page) {
    for (const WorkItem& item : page.items) print_item(items, item, widths, *page.out);
  });
  while (Page* page = pages.next()) page->out->flush(run);
}

void print_processes(const History& history, Printer& out) {
  constexpr std::size_t node_width = 25;
  constexpr std::size_t pid_width = 8;
  constexpr std::size_t init_width = 12;
  constexpr std::size_t reason_width = 17;
  if (out.has_headings()) {
    out.right("Node", node_width).right("Pid", pid_width).right("Init Time", init_width);
    for (const Counter& counter : process_counters) out.right(counter.heading, counter.width);
    out.left("Exit Reason").end_line();
    out.dashes(node_width).dashes(pid_width).dashes(init_width);
    for (const Counter& counter : process_counters) out.dashes(counter.width);
    out.dashes(reason_width).end_line();
  }
  for (const Process& process : history.processes) {
    const std::string node = process.node.value_or("null");
    out.right(out.has_headings() ? analyzer::unicode::utf16_prefix(node, node_width) : node,
              node_width);
    out.right(process.pid.value_or("null"), pid_width);
    out.right(process.init.elapsed_ms.value_or(0), init_width);
    for (std::size_t i = 0; i < process_counters.size(); ++i) {
      out.right(process.counters[i], process_counters[i].width);
    }
    out.left(process.exit_reason()).end_line();
  }
}

}  // namespace

void write_classic(const Job& job, const Options& options, const sdk::Run& run) {
  Printer out(options.tabs);
  if (options.summary) print_summary(job.summary, out);
  if (options.workitems) print_work_items(job.items, out, run);
  if (options.processes) print_processes(*job.history, out);
  out.flush(run);
}

}  // namespace ducc
