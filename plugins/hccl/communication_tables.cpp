#include "hccl/communication_tables.hpp"

#include <deque>
#include <set>
#include <unordered_map>

#include <analyzer/json.hpp>
#include <boost/container_hash/hash.hpp>

#include "hccl/database_layout.hpp"
#include "hccl/group_tables.hpp"
#include "hccl/keys.hpp"
#include "hccl/totals.hpp"

namespace hccl {
namespace {

using TableColumn = TableReader::Column;

// The columns that say whose row it is. Which of them exist depends on the writer.
struct KeyColumns {
  explicit KeyColumns(TableReader& table)
      : step(table.column("step")),
        section(table.column("type")),
        name(table.column("hccl_op_name")),
        suffix(table.column("group_name")),
        rank_set(table.column("rank_set")),
        rank(table.column("rank_id")) {}

  TableColumn step, section, name, suffix, rank_set, rank;
};

// Numbers the distinct operators, so that a row in memory needs no text.
class OperatorNumbers {
 public:
  std::uint32_t number_of(const Operator& op) {
    const auto [known, added] = numbers_.try_emplace(op, operators_.size());
    if (added) operators_.push_back(&known->first);
    return known->second;
  }
  std::optional<std::uint32_t> find(const Operator& op) const {
    const auto known = numbers_.find(op);
    return known == numbers_.end() ? std::nullopt : std::optional(known->second);
  }
  const Operator& operator[](std::uint32_t number) const { return *operators_[number]; }

 private:
  struct Hash {
    std::size_t operator()(const Operator& op) const {
      const std::hash<std::string> of_text;
      return boost::hash_value(
          std::tuple(of_text(op.name), of_text(op.suffix), op.step, op.rank_set.get()));
    }
  };

  std::unordered_map<Operator, std::uint32_t, Hash> numbers_;
  std::vector<const Operator*> operators_;
};

// The rows of the bandwidth table. There is one for each packet size of a transport, and each
// repeats the transport's own figures.
class TransportRows {
 public:
  void add(const Operator& op, Rank rank, const Transport& transport, const Packets& packets) {
    const std::string* type = &*types_.insert(transport.type).first;
    rows_.push_back({operators_.number_of(op), false, rank, type, transport.size_mb,
                     transport.time_ms, transport.gb_per_s, transport.large_packet_ratio, packets});
  }

  // Call this once, after all rows were added. The tables list one rank after another, so this
  // order keeps the rows that are looked up in turn close together.
  void sort() {
    std::ranges::stable_sort(rows_, [](const Row& a, const Row& b) {
      return key_of(a) != key_of(b) ? key_of(a) < key_of(b) : *a.type < *b.type;
    });
  }

  // Fills `transports` with those of one record, unless they were taken before.
  void take(const Operator& op, Rank rank, std::vector<Transport>& transports) {
    transports.clear();
    const auto number = operators_.find(op);
    if (!number) return;
    const Key key(rank, *number);
    for (auto row = std::ranges::lower_bound(rows_, key, {}, key_of);
         row != rows_.end() && key_of(*row) == key && !row->is_taken; ++row) {
      row->is_taken = true;
      if (transports.empty() || transports.back().type != *row->type) {
        transports.push_back(
            {*row->type, row->size_mb, row->time_ms, row->gb_per_s, row->large_packet_ratio});
      }
      // A transport without packets, such as SDMA, has one row with a count of 0.
      if (row->packets.count != 0) transports.back().packets.push_back(row->packets);
    }
  }

  // `visit` must take the transports of the operator and rank that it is given.
  void for_each_untaken(const std::function<void(const Operator&, Rank)>& visit) const {
    for (const Row& row : rows_) {
      if (!row.is_taken) visit(operators_[row.op], row.rank);
    }
  }

 private:
  struct Row {
    std::uint32_t op;
    bool is_taken;
    Rank rank;
    const std::string* type;
    double size_mb, time_ms, gb_per_s;
    std::optional<double> large_packet_ratio;
    Packets packets;
  };
  using Key = std::pair<Rank, std::uint32_t>;

  static Key key_of(const Row& row) { return {row.rank, row.op}; }

  OperatorNumbers operators_;
  std::set<std::string> types_;
  std::deque<Row> rows_;
};

class CommunicationTables {
 public:
  CommunicationTables(const CommunicationFile& file, const FileHandlers& handlers,
                      sdk::Sink* warnings)
      : file_(file), handlers_(handlers), warnings_(warnings), database_(file.entry) {}

  bool read_records() {
    if (handlers_.on_record) read_bandwidths();
    transports_.sort();
    read_times();
    // These have lost their row of times.
    record_.timing.reset();
    transports_.for_each_untaken([&](const Operator& op, Rank rank) {
      op_ = op;
      finish_record(rank);
    });
    return is_whole_;
  }

  bool read_links() {
    auto table = open(Subject::matrix);
    if (!table) return true;
    const KeyColumns key(*table);
    const auto source = table->column("src_rank"), destination = table->column("dst_rank"),
               transport = table->column("transport_type"), op_name = table->column("op_name"),
               size = table->column("transit_size"), time = table->column("transit_time"),
               bandwidth = table->column("bandwidth");
    // From October 2024 to September 2025, msprof-analyze labelled the matrix total of a whole rank
    // set with the suffix of its last operator. Only the table of times shows that it is old-style.
    const bool has_old_totals = key.rank_set && times_have_old_totals();
    return table->read(warnings_, [&] {
      if (!read_operator(*table, key)) return;
      if (has_old_totals && op_.is_total()) op_.suffix.clear();
      const Link link{table->natural(source),
                      table->natural(destination),
                      std::string(table->text(transport)),
                      std::string(table->text(op_name)),
                      table->real(size).value_or(0),
                      table->real(time).value_or(0),
                      table->real(bandwidth).value_or(0)};
      if (handlers_.on_operator) handlers_.on_operator(op_);
      if (handlers_.on_link) handlers_.on_link(op_, link);
    });
  }

 private:
  std::optional<TableReader> open(Subject subject) const {
    return open_table(database_, subject, file_.layout.is_merged);
  }

  bool times_have_old_totals() const {
    auto table = open(Subject::times);
    if (!table) return false;
    const auto name = table->column("hccl_op_name"), suffix = table->column("group_name");
    bool is_old = false;
    table->read(nullptr, [&] {
      if (table->text(name) != total_name) return;
      is_old = table->text(suffix).empty();
      table->stop();
    });
    return is_old;
  }

  // Sets `op_` from the current row. Returns false for a total in a rank's own database.
  bool read_operator(TableReader& table, const KeyColumns& key) {
    op_.name = table.text(key.name);
    if (op_.name.empty()) table.reject(key.name);
    op_.suffix = table.text(key.suffix);
    op_.step = step_in(table, key.step);
    if (file_.layout.is_merged) {
      op_.rank_set = key.rank_set ? rank_set_in_row(table, key.rank_set) : listed_rank_set();
      return true;
    }
    op_.rank_set = nullptr;
    op_.in_p2p_section =
        table.is_null(key.section) ? is_point_to_point(op_.name) : table.text(key.section) == "p2p";
    return !is_total_of_rank(op_.name);
  }

  RankSet rank_set_in_row(TableReader& table, TableColumn column) {
    const std::string_view text = table.text(column);
    if (const auto known = rank_sets_.find(text); known != rank_sets_.end()) return known->second;
    RankSet parsed = rank_set_in(text);
    if (!parsed) table.reject(column);
    rank_sets_.emplace(text, parsed);
    return parsed;
  }

  RankSet listed_rank_set() {
    if (!listed_) listed_.emplace(database_, warnings_);
    return listed_->of(op_);
  }

  Rank rank_in_row(TableReader& table, const KeyColumns& key) const {
    return file_.layout.is_merged ? table.natural(key.rank) : file_.rank;
  }

  void read_bandwidths() {
    auto table = open(Subject::bandwidths);
    if (!table) return;
    const KeyColumns key(*table);
    const auto detail = [&](std::string_view name) {
      return handlers_.wants_transport_details ? table->column(name) : TableColumn();
    };
    const auto type = table->column(transport_column), size = table->column("transit_size"),
               time = detail("transit_time"), bandwidth = detail("bandwidth"),
               large_ratio = detail("large_packet_ratio"), packet_size = detail("package_size"),
               count = detail("count"), packet_time = detail("total_duration");
    const auto number = [&](TableColumn column) { return table->real(column).value_or(0); };
    record_.has_all_transports = is_whole_ = table->read(warnings_, [&] {
      if (!read_operator(*table, key)) return;
      transports_.add(op_, rank_in_row(*table, key),
                      {std::string(table->text(type)), number(size), number(time),
                       number(bandwidth), table->real(large_ratio)},
                      {number(packet_size), number(count), number(packet_time)});
    });
  }

  // Converts from the digits, because multiplying the double would be up to 256 ns off.
  sdk::Figure start_ns_in(TableReader& table, TableColumn column) const {
    if (!table.real(column)) return op_.is_total() ? sdk::Figure(0) : std::nullopt;
    return analyzer::json::Value{analyzer::json::Kind::string, table.text(column)}.scaled(3);
  }

  void read_times() {
    auto table = open(Subject::times);
    if (!table) return;
    const KeyColumns key(*table);
    const auto start = table->column("start_timestamp"), elapse = table->column(elapse_column),
               transit = table->column("transit_time"), wait = table->column("wait_time"),
               synchronization = table->column("synchronization_time"),
               idle = table->column("idle_time"), wait_ratio = table->column("wait_time_ratio"),
               synchronization_ratio = table->column("synchronization_time_ratio");
    // SQLite stores NaN as null.
    const auto ms = [&](TableColumn column) { return table->real(column).value_or(NAN); };
    // Only a total has its ratios stored. An operator's are absent, or 0.
    const auto ratio = [&](TableColumn stored, TableColumn part) {
      const auto given = op_.is_total() ? table->real(stored) : std::nullopt;
      return given ? *given : msprof_ratio(ms(part), ms(part) + ms(transit));
    };
    const bool is_table_whole = table->read(warnings_, [&] {
      if (!read_operator(*table, key)) return;
      if (handlers_.on_record) {
        record_.timing = {start_ns_in(*table, start),
                          ms(elapse),
                          ms(transit),
                          ms(wait),
                          ms(synchronization),
                          ms(idle),
                          ratio(wait_ratio, wait),
                          ratio(synchronization_ratio, synchronization)};
      }
      finish_record(rank_in_row(*table, key));
    });
    is_whole_ = is_whole_ && is_table_whole;
  }

  void finish_record(Rank rank) {
    transports_.take(op_, rank, record_.transports);
    if (handlers_.on_operator) handlers_.on_operator(op_);
    if (handlers_.on_record) handlers_.on_record(op_, rank, record_);
  }

  const CommunicationFile& file_;
  const FileHandlers& handlers_;
  sdk::Sink* warnings_;
  Database database_;

  std::map<std::string, RankSet, std::less<>> rank_sets_;  // by their text in the rows
  std::optional<ListedRankSets> listed_;
  TransportRows transports_;
  Operator op_;
  Record record_;
  bool is_whole_ = true;
};

}  // namespace

bool read_communication_tables(const CommunicationFile& file, const FileHandlers& handlers,
                               sdk::Sink* warnings) {
  CommunicationTables tables(file, handlers, warnings);
  return file.layout.is_matrix ? tables.read_links() : tables.read_records();
}

}  // namespace hccl
