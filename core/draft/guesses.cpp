#include "draft/guesses.hpp"

#include <sqlite3.h>

#include <list>
#include <map>
#include <set>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "base/secrets.hpp"
#include "draft/column_traits.hpp"
#include "store/database.hpp"

namespace analyzer {
namespace {

// The usual headings of each field, with the likeliest first.
constexpr const char* start_headings = "start,started,begin,began,begun,launched,from";
constexpr const char* end_headings =
    "end,ended,finish,finished,stop,stopped,completed,complete,done,to";
constexpr const char* duration_headings =
    "duration,elapsed,run time,wall time,wall clock,real time,wall,took,time taken,dur,latency,"
    "seconds,secs,minutes,ms,time";
constexpr const char* status_headings =
    "conclusion,status,state,result,outcome,exit code,exit status,exit,exitval,return code,rc,"
    "success,succeeded,ok,failed";
constexpr const char* resource_headings =
    "host,host name,node,node list,machine,server,worker,executor,runner,agent,instance";
constexpr const char* group_headings =
    "step,stage,process,rule,phase,group,operation,activity,type,kind,category,job name,task name,"
    "command,program,name,task,job";
constexpr const char* name_headings = "job id,task id,job,task,id,name,job name,task name";

struct MetricHeadings {
  const char* metric;
  const char* headings;
  enum { time, size, count } sort;
};
constexpr MetricHeadings metric_headings[] = {
    {"requested_time", "time limit,timeout,requested time", MetricHeadings::time},
    {"cpu_time", "cpu time,total cpu,cpu", MetricHeadings::time},
    {"queue_time", "queue time,queue wait,wait time,queue,queued,wait", MetricHeadings::time},
    {"requested_memory",
     "req mem,requested memory,requested mem,mem request,memory request,mem requested,"
     "memory requested,mem limit,memory limit,mem req",
     MetricHeadings::size},
    {"peak_memory",
     "max rss,peak rss,peak memory,peak mem,max memory,max mem,rss,memory used,mem used",
     MetricHeadings::size},
    {"requested_cores", "cpus,cores,ncpus,threads,slots", MetricHeadings::count}};

constexpr const char* ok_words =
    "ok,success,succeeded,successful,done,completed,complete,finished,passed,pass";
constexpr const char* killed_words = "killed,cancelled,canceled,aborted,stopped,skipped";
constexpr const char* unfinished_words = "running,pending,queued,started,waiting";
constexpr const char* failed_words = "failed,failure,fail,error,timeout,crashed,oom";

std::string sql_text(const std::string& text) {
  return "'" + boost::replace_all_copy(text, "'", "''") + "'";
}

std::string sql_list(const Strings& words) {
  Strings quoted;
  for (const std::string& word : words) quoted.push_back(sql_text(word));
  return "(" + join(quoted) + ")";
}

// A draft is for people to edit, so it quotes only the headings that need it.
std::string column_in_sql(const std::string& heading) {
  const auto is_of_word = [](unsigned char each) { return std::isalnum(each) != 0 || each == '_'; };
  const bool is_word = std::ranges::all_of(heading, is_of_word) && heading[0] > '9' &&
                       sqlite3_keyword_check(heading.data(), static_cast<int>(heading.size())) == 0;
  return is_word ? heading : sql_name(heading);
}

// Returns the value that occurs most often, in lower case, among those that `known` lacks.
std::string commonest_unknown(const Strings& values, const Strings& known) {
  std::map<std::string, int> counts;
  for (const std::string& value : values) {
    // The word goes into the mapping, which a secret must not.
    if (!contains(known, sdk::lower_case(value)) && masked(value) == value)
      ++counts[sdk::lower_case(value)];
  }
  const auto most =
      std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; });
  return most == counts.end() ? "" : most->first;
}

class Guesser {
 public:
  explicit Guesser(const TableSample& sample) {
    for (const SampleColumn& column : sample.columns) {
      if (!column.values.empty() && !column.heading.empty()) unused_.emplace_back(column, reader_);
    }
  }

  // The headings with the clearest meaning go first, so that "cpu time" is not taken for "time".
  Guesses guess() && {
    for (const MetricHeadings& each : metric_headings) guess_metric(each);
    guess_times();
    guess_status();
    guess_text("task", "resource", resource_headings);
    guess_group();
    guess_text("task", "name", name_headings);
    for (const char* each : {"user", "queue", "partition", "project", "account"})
      guess_text("task.attributes", each, each);
    return {std::move(fields_), std::move(problems_), reader_.notation(), reader_.ambiguity()};
  }

 private:
  using Test = std::function<bool(const ColumnTraits&)>;

  std::optional<ColumnTraits> take_first(const Test& passes) {
    const auto found = std::ranges::find_if(unused_, passes);
    if (found == unused_.end()) return std::nullopt;
    ColumnTraits taken = std::move(*found);
    unused_.erase(found);
    return taken;
  }

  // A heading that is one of the phrases wins over one that only contains it.
  std::optional<ColumnTraits> take(std::string_view phrases, const Test& passes) {
    for (const auto matches : {&ColumnTraits::is_phrase, &ColumnTraits::has_phrase}) {
      for (const std::string& phrase : split(phrases, ',')) {
        const auto fits = [&](const ColumnTraits& each) {
          return (each.*matches)(phrase) && passes(each);
        };
        if (auto taken = take_first(fits)) return taken;
      }
    }
    return std::nullopt;
  }

  // `sql` has {0} in place of the column.
  void add(const char* table, const char* key, const ColumnTraits& from, const std::string& sql,
           std::string remark = "") {
    const std::string& heading = from.column->heading;
    fields_.push_back({table,
                       key,
                       heading,
                       boost::replace_all_copy(sql, "{0}", column_in_sql(heading)),
                       {},
                       std::move(remark)});
  }

  void add_length(const char* table, const char* key, const ColumnTraits& from) {
    if (std::ranges::count(from.column->values[0], ':') == 1 && from.has_durations) {
      const bool has_hours =
          (from.has_phrase("hh") || from.has_phrase("h")) && !from.has_phrase("ss");
      return add(table, key, from, has_hours ? "duration({0} || ':00')" : "duration({0})",
                 has_hours ? "it is taken to be hours and minutes"
                           : "it is taken to be minutes and seconds");
    }
    const bool is_guess = from.has_numbers && from.time_unit.empty();
    add(table, key, from,
        "duration({0}, " + sql_text(from.time_unit.empty() ? "s" : from.time_unit) + ")",
        is_guess ? "its numbers are taken to be seconds" : "");
  }

  void guess_metric(const MetricHeadings& what) {
    const auto from = take(what.headings, [&](const ColumnTraits& each) {
      // A bare number under "cpu" or "queue" may be a count, a percentage or an id.
      const bool says_time = !each.has_numbers || !each.time_unit.empty() ||
                             sdk::contains(join(each.words, ""), "time");
      if (what.sort == MetricHeadings::time)
        return each.has_durations && !each.has_dates && says_time;
      return what.sort == MetricHeadings::size ? each.has_sizes : each.has_numbers;
    });
    if (!from) return;
    if (what.sort == MetricHeadings::time) return add_length("task.metrics", what.metric, *from);
    if (what.sort == MetricHeadings::count) return add("task.metrics", what.metric, *from, "{0}");
    if (!from->size_unit.empty())
      return add("task.metrics", what.metric, *from,
                 "size({0}, " + sql_text(from->size_unit) + ")");
    add("task.metrics", what.metric, *from, "size({0})",
        from->has_numbers ? "its numbers are taken to be bytes" : "");
  }

  // A moment may be a date, a time of day with or without a date in another column, or a length of
  // time from the start of the run.
  void add_moment(const char* key, const ColumnTraits& from,
                  const std::optional<ColumnTraits>& day) {
    if (from.has_dates) return add("task", key, from, "timestamp({0})");
    if (!from.has_times_of_day) return add_length("task", key, from);
    if (!day)
      return add("task", key, from, "timestamp('1970-01-01 ' || {0})",
                 "it is taken to be a time of day");
    add("task", key, from, "timestamp(" + column_in_sql(day->column->heading) + " || ' ' || {0})",
        "it is a time on the day in " + day->column->heading);
    fields_.back().more_headings = {day->column->heading};
  }

  // Without a date of its own, an end that is before the start is on the next day.
  void let_end_pass_midnight() {
    const std::string& start = fields_[fields_.size() - 2].sql;
    Guess& end = fields_.back();
    end.sql = fmt::format("{0} + iif({0} < {1}, duration('1d'), 0)", end.sql, start);
  }

  // Says why a column that is headed like a moment was of no use.
  void note_unreadable(std::string_view headings) {
    const auto has_problem = [](const ColumnTraits& each) { return !each.date_problem.empty(); };
    if (const auto column = take(headings, has_problem))
      problems_.push_back(fmt::format("In {}, {}.", column->column->heading, column->date_problem));
  }

  void guess_times() {
    const Test is_clock = &ColumnTraits::has_times_of_day;
    const Test is_date = [](const ColumnTraits& each) {
      return each.has_dates && !each.has_numbers;
    };
    const Test is_day = [&](const ColumnTraits& each) {
      return is_date(each) && !sdk::contains(each.column->values[0], ":");
    };
    const Test is_moment = [](const ColumnTraits& each) {
      return each.has_dates ||
             (each.has_durations && !sdk::contains(each.date_problem, "spreadsheet"));
    };
    auto start = take(start_headings, is_clock);
    auto end = start ? take(end_headings, is_clock) : std::nullopt;
    auto start_day = start ? take(start_headings, is_day) : std::nullopt;
    const auto end_day = end ? take(end_headings, is_day) : std::nullopt;
    if (start && !start_day) start_day = take_first(is_day);
    if (!start) start = take(start_headings, is_moment);
    if (!end) {
      end = take(end_headings, [&](const ColumnTraits& each) {
        return each.has_dates || (start && !start->has_dates && is_moment(each));
      });
    }
    if (!start && !end) start = take("time,timestamp,date,ts", &ColumnTraits::has_dates);
    if (!start && !end) start = take_first(is_date);
    start ? add_moment("start", *start, start_day) : note_unreadable(start_headings);
    if (end) add_moment("end", *end, end_day ? end_day : start_day);
    if (start && end && end->has_times_of_day && !end_day) let_end_pass_midnight();
    // A start and an end need no guess at a unit.
    const auto duration = take(duration_headings, [&](const ColumnTraits& each) {
      const bool has_unit = !each.has_numbers || !each.time_unit.empty();
      return each.has_durations && (has_unit || (!each.has_dates && !(start && end)));
    });
    if (duration) return add_length("task", "duration", *duration);
    if (!start || end) return;
    if (const auto later = take_first(is_date))
      add("task", "end", *later, "timestamp({0})", "it is the only other date");
  }

  void guess_status() {
    const auto from =
        take(status_headings, [](const ColumnTraits& each) { return !each.has_dates; });
    if (!from) return guess_error_column();
    const Strings& values = from->column->values;
    if (from->has_numbers && from->has_phrase("http")) {
      add("task", "status", *from, "iif({0} >= 400, 'failed', 'ok')");
      return add("task", "reason", *from, "'HTTP status ' || {0}");
    }
    const bool is_flag =
        commonest_unknown(values, {"0", "1", "true", "false", "yes", "no"}).empty();
    const bool means_success =
        from->is_phrase("success") || from->is_phrase("succeeded") || from->is_phrase("ok");
    if (is_flag && (means_success || !from->has_numbers)) {
      const bool true_is_ok = !from->has_phrase("failed");
      return add("task", "status", *from,
                 fmt::format("CASE WHEN lower({{0}}) IN {} THEN 'ok' ELSE 'failed' END",
                             true_is_ok ? "('1', 'true', 'yes')" : "('0', 'false', 'no')"));
    }
    if (from->has_numbers) {
      add("task", "status", *from,
          "CASE WHEN {0} = 0 THEN 'ok' WHEN {0} IS NULL THEN 'unfinished' ELSE 'failed' END",
          "0 is taken to mean success");
      return add("task", "reason", *from, "'exit code ' || {0}");
    }
    add_status_words(*from);
    add("task", "reason", *from, "{0}");
  }

  void guess_error_column() {
    const auto from =
        take("error,exception", [](const ColumnTraits& each) { return !each.has_numbers; });
    if (!from) return;
    add("task", "status", *from, "iif({0} IS NULL, 'ok', 'failed')",
        "any text is taken to mean failure");
    add("task", "reason", *from, "{0}");
  }

  void add_status_words(const ColumnTraits& from) {
    const Strings& values = from.column->values;
    Strings ok = split(ok_words, ','), known;
    for (const char* words : {ok_words, killed_words, unfinished_words, failed_words})
      append_all(known, split(words, ','));
    const std::string unknown = commonest_unknown(values, known);
    const bool has_ok = std::ranges::any_of(
        values, [&](const std::string& each) { return contains(ok, sdk::lower_case(each)); });
    if (!has_ok && !unknown.empty()) ok = {unknown};
    add("task", "status", from,
        fmt::format(
            "CASE\n  WHEN lower({{0}}) IN {} THEN 'ok'\n  WHEN lower({{0}}) IN {} THEN 'killed'\n"
            "  WHEN lower({{0}}) IN {} OR {{0}} IS NULL THEN 'unfinished'\n  ELSE 'failed' END",
            sql_list(ok), sql_list(split(killed_words, ',')),
            sql_list(split(unfinished_words, ','))),
        unknown.empty()
            ? ""
            : fmt::format("'{}' is taken to mean {}", unknown, has_ok ? "failure" : "success"));
  }

  // A column of ids makes groups of one task each, in which nothing can be compared.
  void guess_group() {
    const auto repeats = [](const ColumnTraits& each) {
      const Strings& values = each.column->values;
      return std::set(values.begin(), values.end()).size() < values.size();
    };
    auto from = take(group_headings, [&](const ColumnTraits& each) {
      const bool may_be_id =
          each.has_phrase("id") || each.has_phrase("job") || each.has_phrase("task");
      return !each.has_dates && (!may_be_id || (repeats(each) && !each.has_numbers));
    });
    if (from) return add("task", "group", *from, "{0}");
    from = take(name_headings, [](const ColumnTraits& each) { return !each.has_numbers; });
    if (!from) return;
    add("task", "name", *from, "{0}");
    add("task", "group", *from, "coalesce(substitute({0}, '[-_ .#]*[0-9]+$', ''), {0})",
        "a number at its end is left out, so that like tasks share a group");
  }

  void guess_text(const char* table, const char* key, std::string_view headings) {
    if (std::ranges::count(fields_, key, &Guess::key) > 0) return;
    if (const auto from = take(
            headings, [](const ColumnTraits& each) { return !each.has_dates || each.has_numbers; }))
      add(table, key, *from, "{0}");
  }

  table::ValueReader reader_;
  std::list<ColumnTraits> unused_;
  std::vector<Guess> fields_;
  Strings problems_;
};

}  // namespace

Guesses guess_fields(const TableSample& sample) { return Guesser(sample).guess(); }

}  // namespace analyzer
