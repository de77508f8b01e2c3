#include "hccl/communication_file.hpp"

#include <array>
#include <cmath>
#include <utility>

#include <analyzer/json.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hccl/communication_tables.hpp"
#include "hccl/keys.hpp"

namespace hccl {
namespace {

namespace json = analyzer::json;

class FileReader {
 public:
  FileReader(const CommunicationFile& file, const FileHandlers& handlers, sdk::Sink* warnings)
      : file_(file), handlers_(handlers), warnings_(warnings), rank_(file.rank) {}

  bool read() {
    json::Node root;
    bool closed = false;
    root.on_end([&] { closed = true; });
    json::Node& operators = bind_keys(root);
    json::Node& op = operators.other_members();
    if (file_.layout.is_matrix) {
      if (handlers_.on_link) bind_links(op);
    } else if (handlers_.on_record) {
      bind_records(op);
    }
    json::Reader reader(root);
    reader.allow_non_finite().expect_records_in(has_members() ? op : operators);
    const json::Ending ending = reader.read(file_.entry.open_text());
    finish_record();
    if (ending.state != json::Ending::complete) {
      warn({.place = ending.place, .cause = ending.cause, .incomplete = true});
    }
    return closed;
  }

 private:
  // The levels of keys above a record or link, outermost first. See layout.hpp.
  enum Level { outer, inner, operator_key, member, levels };

  void warn(sdk::Warning warning) const {
    warning.file = file_.entry;
    if (warnings_) warnings_->warn(warning);
  }

  void enter(Level level, std::string_view key, bool is_understood) {
    keys_[level] = key;
    if (first_unknown_ >= level) first_unknown_ = is_understood ? levels : level;
    if (first_unknown_ == level) has_warned_of_key_ = false;
  }

  // Whether an operator maps ranks or links to records. Otherwise the operator is itself a record.
  bool has_members() const { return file_.layout.is_merged || file_.layout.is_matrix; }

  std::string where() const {
    return fmt::format("{}",
                       fmt::join(keys_.begin(), keys_.end() - (has_members() ? 0 : 1), " > "));
  }

  // Whether all keys above the current record were understood. Warns once for each key that was
  // not. The check waits for a record, so that an unknown key with no records is skipped silently.
  bool check_keys() {
    if (is_rank_total_) return false;
    if (first_unknown_ == levels) return true;
    if (!std::exchange(has_warned_of_key_, true)) {
      warn({.cause = "skipped the records below a key that is no rank set, step, section or rank",
            .detail = keys_[first_unknown_],
            .incomplete = true});
    }
    return false;
  }

  void enter_step(Level level, std::string_view key) {
    const sdk::Figure step = step_in(key);
    op_.step = step.value_or(0);
    enter(level, key, step.has_value());
  }

  void enter_operator(std::string_view key) {
    enter(operator_key, key, true);
    const std::size_t at = key.rfind('@');
    op_.name = key.substr(0, at);
    op_.suffix = at == std::string_view::npos ? "" : key.substr(at + 1);
    is_rank_total_ = !file_.layout.is_merged && is_total_of_rank(key);
  }

  // Returns the node that holds the operators.
  json::Node& bind_keys(json::Node& root) {
    json::Node& second = root.other_members();
    if (file_.layout.is_merged) {
      root.on_key([this](std::string_view key) {
        op_.rank_set = rank_set_in(key);
        enter(outer, key, op_.rank_set != nullptr);
      });
      second.on_key([this](std::string_view key) { enter_step(inner, key); });
    } else {
      root.on_key([this](std::string_view key) { enter_step(outer, key); });
      second.on_key([this](std::string_view key) {
        op_.in_p2p_section = key == "p2p";
        enter(inner, key, op_.in_p2p_section || key == "collective");
      });
    }
    json::Node& operators = second.other_members();
    operators.on_key([this](std::string_view key) { enter_operator(key); });
    operators.other_members().on_value([this](const json::Value& value) {
      const bool counts =
          value.kind == json::Kind::object && first_unknown_ == levels && !is_rank_total_;
      if (counts && handlers_.on_operator) handlers_.on_operator(op_);
    });
    return operators;
  }

  // A JSON null counts as a missing number, which is 0.
  double number_of(const json::Value& value, std::string_view key) const {
    if (value.kind == json::Kind::null) return 0;
    if (const auto number = value.any_real()) return *number;
    return warn_of_figure(key);
  }

  [[gnu::cold]] double warn_of_figure(std::string_view key) const {
    warn({.cause = "a figure is no number, and is left empty",
          .detail = fmt::format("{} > {}", where(), key),
          .incomplete = true});
    return NAN;
  }

  template <class Target>
  void bind_number(json::Node& object, std::string_view key, Target& target) {
    object[key].on_value([this, key, &target](const json::Value& value) {
      if (value.kind != json::Kind::null) target = number_of(value, key);
    });
  }

  static void bind_text(json::Node& node, std::string& target) {
    node.on_value([&target](const json::Value& value) {
      if (value.kind == json::Kind::string) target = value.text;
    });
  }

  void bind_timing(json::Node& node) {
    node.on_value([this](const json::Value&) {
      // A total has no start. MindStudio Insight shows 0 for it.
      timing_ = {.start_ns = op_.is_total() ? sdk::Figure(0) : std::nullopt};
    });
    node.on_end([this] { record_.timing = timing_; });
    // Convert from the digits, because a double would be up to 256 ns off.
    constexpr std::string_view start_key = "Start Timestamp(us)";
    node[start_key].on_value([this, start_key](const json::Value& value) {
      if (value.kind == json::Kind::null) return;
      timing_.start_ns = value.scaled(3);
      if (timing_.start_ns || !std::isfinite(number_of(value, start_key))) return;
      warn({.cause = "a start is too large for microseconds since 1970, and is left empty",
            .detail = where()});
    });
    bind_number(node, "Elapse Time(ms)", timing_.elapse_ms);
    bind_number(node, "Transit Time(ms)", timing_.transit_ms);
    bind_number(node, "Wait Time(ms)", timing_.wait_ms);
    bind_number(node, "Synchronization Time(ms)", timing_.synchronization_ms);
    bind_number(node, "Idle Time(ms)", timing_.idle_ms);
    bind_number(node, "Wait Time Ratio", timing_.wait_ratio);
    bind_number(node, "Synchronization Time Ratio", timing_.synchronization_ratio);
  }

  // {"<packet MB>": [count, ms]}
  void bind_packets(json::Node& node) {
    node.on_key([this](std::string_view key) {
      packets_ = {.size_mb = number_of({json::Kind::string, key}, "Size Distribution")};
      packet_figures_ = 0;
    });
    node.other_members().elements().on_value([this](const json::Value& value) {
      const double number = number_of(value, "Size Distribution");
      if (++packet_figures_ == 1) packets_.count = number;
      if (packet_figures_ == 2) packets_.time_ms = number;
    });
    node.other_members().on_end([this] { transport_.packets.push_back(packets_); });
  }

  void bind_transports(json::Node& node) {
    node.on_key([this](std::string_view key) {
      transport_.type = key;
      transport_.size_mb = transport_.time_ms = transport_.gb_per_s = 0;
      transport_.large_packet_ratio.reset();
      transport_.packets.clear();
    });
    node.on_end([this] { record_.has_all_transports = true; });
    json::Node& transport = node.other_members();
    transport.on_end([this] { record_.transports.push_back(std::move(transport_)); });
    bind_number(transport, "Transit Size(MB)", transport_.size_mb);
    if (!handlers_.wants_transport_details) return;
    bind_number(transport, "Transit Time(ms)", transport_.time_ms);
    bind_number(transport, "Bandwidth(GB/s)", transport_.gb_per_s);
    bind_number(transport, "Large Packet Ratio", transport_.large_packet_ratio);
    bind_packets(transport["Size Distribution"]);
  }

  void bind_records(json::Node& op) {
    if (file_.layout.is_merged) {
      op.on_key([this](std::string_view key) {
        const auto rank = rank_in(key);
        rank_ = rank.value_or(0);
        enter(member, key, rank.has_value());
      });
    }
    json::Node& record = file_.layout.is_merged ? op.other_members() : op;
    bind_timing(record[timing_key]);
    bind_transports(record[transports_key]);
    record.on_end([this] { finish_record(); });
  }

  void finish_record() {
    if ((record_.timing || !record_.transports.empty()) && check_keys()) {
      handlers_.on_record(op_, rank_, record_);
    }
    record_.timing.reset();
    record_.transports.clear();
    record_.has_all_transports = false;
  }

  void bind_links(json::Node& op) {
    op.on_key([this](std::string_view key) {
      const std::size_t dash = std::min(key.find('-'), key.size());
      const auto source = rank_in(key.substr(0, dash));
      const auto destination = rank_in(key.substr(std::min(dash + 1, key.size())));
      link_ = {source.value_or(0), destination.value_or(0)};
      enter(member, key, source && destination);
    });
    json::Node& link = op.other_members();
    bind_text(link["Transport Type"], link_.transport);
    bind_text(link["Op Name"], link_.op_name);
    bind_number(link, "Transit Size(MB)", link_.size_mb);
    bind_number(link, "Transit Time(ms)", link_.time_ms);
    bind_number(link, "Bandwidth(GB/s)", link_.gb_per_s);
    link.on_end([this] {
      const bool is_other_object = first_unknown_ != levels && link_.transport.empty();
      if (!is_other_object && check_keys()) handlers_.on_link(op_, link_);
    });
  }

  const CommunicationFile& file_;
  const FileHandlers& handlers_;
  sdk::Sink* warnings_;

  std::array<std::string, levels> keys_;
  Level first_unknown_ = levels;  // the outermost key that was not understood
  bool has_warned_of_key_ = false;
  bool is_rank_total_ = false;

  Operator op_;
  Rank rank_;
  Record record_;
  Timing timing_;
  Transport transport_;
  Packets packets_;
  int packet_figures_ = 0;
  Link link_;
};

}  // namespace

bool read_file(const CommunicationFile& file, const FileHandlers& handlers, sdk::Sink* warnings) {
  if (file.is_database) return read_communication_tables(file, handlers, warnings);
  return FileReader(file, handlers, warnings).read();
}

}  // namespace hccl
