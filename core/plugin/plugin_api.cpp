// Implements the functions of plugin.h, and the optional abilities that a plugin asks for by name.
#include <analyzer/abi/mapping.h>
#include <analyzer/sdk/ahead.hpp>
#include <fmt/format.h>

#include "base/unicode.hpp"
#include "input/limits.hpp"
#include "plugin/abi_convert.hpp"
#include "plugin/call.hpp"

namespace analyzer {
namespace {

// A detail often quotes the input, where a value can be of any length.
constexpr std::size_t max_detail_width = 400;

std::string message_of(const analyzer_problem& problem) {
  Strings place;
  if (problem.line.known) place.push_back(fmt::format("line {}", problem.line.value));
  if (problem.offset.known) place.push_back(fmt::format("byte {}", problem.offset.value));
  Strings parts{problem.file ? display_path(problem.file->entry->path()) : "", join(place),
                message_text(problem.cause),
                elide(masked(message_text(problem.detail)), max_detail_width)};
  std::erase(parts, "");
  return join(parts, ": ");
}

void fail(const analyzer_problem* given) {
  guarded(nullptr, [&] { thread_error() = message_of(read_sized(given)); });
}

analyzer_status warn(analyzer_sink* sink, const analyzer_problem* given) {
  return guarded(&sink->run.call, [&] {
    const analyzer_problem problem = read_sized(given);
    sink->warnings.add(
        view_of(problem.cause), [&] { return message_of(problem); },
        (problem.flags & ANALYZER_PROBLEM_INCOMPLETE) != 0);
  });
}

std::int32_t option(analyzer_call* call, analyzer_text name, analyzer_text* value) {
  return guarded_value(call, [&] {
    const auto given = call->options.find(string_of(name));
    if (given == call->options.end()) return false;
    if (value) *value = to_abi(given->second);
    return true;
  });
}

analyzer_status resolve_to(analyzer_call* call, analyzer_text path) {
  return guarded(call, [&] {
    const std::lock_guard lock(call->mutex);
    call->resolved_path = view_of(path);
  });
}

analyzer_status add_unit(analyzer_call* call, const analyzer_entry* const* entries,
                         std::size_t count) {
  return guarded(call, [&] {
    Unit unit{call->plugin.name};
    for (const analyzer_entry* each : span_of(entries, count)) {
      if (!each) throw InterfaceViolation("a unit holds a null entry");
      unit.entries.push_back(each->entry->address());
    }
    if (count == 0) throw InterfaceViolation("a unit holds no entry");
    unit.path = entries[0]->entry->path();
    const std::lock_guard lock(call->mutex);
    call->units.push_back(std::move(unit));
  });
}

analyzer_status reject(analyzer_call* call, const analyzer_problem* given) {
  return guarded(call, [&] {
    const analyzer_problem problem = read_sized(given);
    const std::lock_guard lock(call->mutex);
    call->rejected.push_back(
        {problem.file ? problem.file->entry->path() : "", message_of(problem)});
  });
}

thread_local bool within_piece = false;

std::int32_t wants_details(analyzer_call* call) {
  return call->needs && call->needs->event_details;
}

std::int32_t is_watched(analyzer_call* call) { return call->is_watched(); }

analyzer_status set_state(analyzer_run* run, std::uint32_t state) {
  return guarded(&run->call, [&] {
    const std::lock_guard lock(run->mutex);
    run->model.stated_state = enum_from_abi(state, RunState::ended);
  });
}

analyzer_text mask(analyzer_text setting, analyzer_text text) {
  thread_local std::string kept;
  analyzer_call* call = running_call;
  return guarded_value(call, [&] {
    if (!call) throw InterfaceViolation("mask outside a callback");
    const std::shared_lock lock(call->secrets_mutex);
    auto changed = setting.size == 0 ? call->secrets.in_text(view_of(text))
                                     : call->secrets.in_setting(view_of(setting), view_of(text));
    return changed ? to_abi(kept = std::move(*changed)) : text;
  });
}

void learn(analyzer_text setting, analyzer_text value) {
  analyzer_call* call = running_call;
  guarded(call, [&] {
    if (!call) throw InterfaceViolation("learn outside a callback");
    const std::lock_guard lock(call->secrets_mutex);
    call->secrets.learn(view_of(setting), view_of(value));
  });
}

struct Piece {
  std::size_t index;
  std::optional<analyzer_sink> sink;
};

struct PieceFailure {
  analyzer_status status;
  std::string error;
};

analyzer_status run_pieces(analyzer_sink* sink, std::size_t pieces,
                           analyzer_status (*work)(void*, std::size_t, analyzer_sink*),
                           void* state) {
  analyzer_call& call = sink->run.call;
  try {
    if (sink->is_piece) throw InterfaceViolation("parallel_for within a piece");
    call.activity.pieces_done = 0;
    call.activity.pieces = pieces;
    std::size_t next = 0;
    const auto take = [&](Piece& piece) { return (piece.index = next++) < pieces; };
    const auto prepare = [&](Piece& piece) {
      piece.sink.emplace(analyzer_sink{.run = sink->run, .is_piece = true});
      thread_error().clear();
      within_piece = true;
      const analyzer_status status = work(state, piece.index, &*piece.sink);
      within_piece = false;
      if (status != ANALYZER_OK) throw PieceFailure{status, thread_error()};
      ++call.activity.pieces_done;
    };
    // The pieces are appended in order, so the result does not depend on the threads.
    sdk::Ahead<Piece> ahead(pieces > 1 ? call.threads : 1, take, prepare, 0);
    while (Piece* piece = ahead.next()) sink->append(std::move(*piece->sink));
    return ANALYZER_OK;
  } catch (const PieceFailure& failure) {
    thread_error() = failure.error;
    return failure.status;
  } catch (...) {
    return keep_exception(&call);
  }
}

const void* ability(analyzer_text name) {
  static constexpr analyzer_parallel_api parallel{sizeof(analyzer_parallel_api),
                                                  with_handles<run_pieces>};
  static constexpr analyzer_threads_api threads{sizeof(analyzer_threads_api),
                                                with_handles<allowed_threads>};
  static constexpr analyzer_details_api details{sizeof(analyzer_details_api),
                                                with_handles<wants_details>};
  static constexpr analyzer_watch_api watch{sizeof(analyzer_watch_api), with_handles<is_watched>,
                                            with_handles<set_state>};
  static constexpr analyzer_secrets_api secrets{sizeof(analyzer_secrets_api), mask, learn};
  static constexpr analyzer_mapping_api mapping{
      sizeof(analyzer_mapping_api), [](analyzer_call* call) { return to_abi(call->plugin.path); }};
  static const analyzer_limits limits{sizeof(analyzer_limits), input_limits.nesting,
                                      input_limits.record_bytes};
  return guarded_value(nullptr, [&]() -> const void* {
    if (view_of(name) == ANALYZER_ABILITY_LIMITS) return &limits;
    if (view_of(name) == ANALYZER_ABILITY_MAPPING) return &mapping;
    if (view_of(name) == ANALYZER_ABILITY_SECRETS) return &secrets;
    if (view_of(name) == ANALYZER_ABILITY_DETAILS) return &details;
    if (view_of(name) == ANALYZER_ABILITY_DIAGNOSIS) return &diagnosis_api;
    if (view_of(name) == ANALYZER_ABILITY_TUNING) return &tuning_api;
    if (view_of(name) == ANALYZER_ABILITY_THREADS) return &threads;
    if (view_of(name) == ANALYZER_ABILITY_WATCH) return &watch;
    return view_of(name) == ANALYZER_ABILITY_PARALLEL ? &parallel : nullptr;
  });
}

}  // namespace

std::uint32_t allowed_threads(analyzer_call* call) {
  return within_piece ? 1 : std::max(call->threads, 1U);
}

const analyzer_host& host_interface() {
  static constexpr analyzer_host host{
      .size = sizeof(analyzer_host),
      .interface_version = ANALYZER_INTERFACE_VERSION,
      .input = &input_api,
      .event = &event_api,
      .metric = &metric_api,
      .report = &report_api,
      .ability = ability,
      .option = with_handles<option>,
      .last_error = [] { return to_abi(thread_error()); },
      .fail = fail,
      .warn = with_handles<warn>,
      .resolve_to = with_handles<resolve_to>,
      .add_unit = with_handles<add_unit>,
      .reject = with_handles<reject>,
  };
  return host;
}

}  // namespace analyzer
