// The SDK's basic types: errors, positions in a file, and the values of cells and metrics.
#pragma once

#include <cstdint>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include <analyzer/abi/plugin.h>

namespace analyzer::sdk {

// A position in a file, for an error or a warning.
struct Place {
  // The number of the line, counted from 1.
  std::optional<std::int64_t> line{};
  // The position in bytes, counted from 0 in the decompressed file.
  std::optional<std::int64_t> offset{};
};

// Throw this when the input cannot be used. The user sees "file: line 3, byte 120: cause", and the
// exit code is 1. The host shows any other exception as a bug in the plugin.
class Error : public std::runtime_error {
 public:
  // Makes an error whose message is `cause`. To name a file in it, call `Entry::error()` or
  // `Stream::error()` instead.
  explicit Error(const std::string& cause, const analyzer_entry* file = nullptr, Place place = {},
                 analyzer_status status = ANALYZER_UNUSABLE)
      : std::runtime_error(cause), file_(file), place_(place), status_(status) {}

  // Returns the C handle of the file that the error is about, or null if it names no file.
  const analyzer_entry* file() const { return file_; }
  // Returns the position in the file at which the error was found.
  Place place() const { return place_; }
  // Returns the kind of failure, such as `ANALYZER_MISSING` for a file that does not exist.
  analyzer_status status() const { return status_; }

 private:
  const analyzer_entry* file_;
  Place place_;
  analyzer_status status_;
};

// Throw this when one of the plugin's options has a wrong value. The exit code is 2.
class UsageError : public Error {
 public:
  // Makes an error whose message is `cause`, which should name the option.
  explicit UsageError(const std::string& cause) : Error(cause, nullptr, {}, ANALYZER_USAGE) {}
};

// The type of a report's column or of a metric.
enum class Type : analyzer_type {
  // True or false. A metric cannot have this type.
  boolean = ANALYZER_TYPE_BOOLEAN,
  // A signed 64-bit integer.
  integer = ANALYZER_TYPE_INTEGER,
  // A double. It accepts integers too. NaN and the infinities become null.
  real = ANALYZER_TYPE_REAL,
  // UTF-8 text. A metric cannot have this type.
  text = ANALYZER_TYPE_TEXT,
};

namespace detail {

// These write in place, because copying a struct that was only just written stalls the processor.
inline void assign(analyzer_value& value, std::nullopt_t /*null*/) {
  value.type = ANALYZER_TYPE_NULL;
}

template <class T>
requires std::is_arithmetic_v<T>
void assign(analyzer_value& value, T number) {
  if constexpr (std::is_floating_point_v<T>) {
    value.type = ANALYZER_TYPE_REAL;
    value.as.real = number;
  } else {
    value.type = std::is_same_v<T, bool> ? ANALYZER_TYPE_BOOLEAN : ANALYZER_TYPE_INTEGER;
    value.as.integer = static_cast<std::int64_t>(number);
  }
}

inline void assign(analyzer_value& value, std::string_view text) {
  value.type = ANALYZER_TYPE_TEXT;
  value.as.text = {text.data(), text.size()};
}

template <class T>
void assign(analyzer_value& value, const std::optional<T>& given) {
  given ? assign(value, *given) : assign(value, std::nullopt);
}

template <class T>
concept Plain = requires(analyzer_value& value, const T& given) {
  assign(value, given);
};

}  // namespace detail

// A table cell, a metric's value or a piece of evidence. It does not own its text, so use it within
// the statement that creates it.
class Value {
 public:
  // Makes a null value, which stands for something that the input lacks.
  Value() = default;

  // Converts a number, a bool, a text, `std::nullopt`, or an optional number, bool or text.
  template <detail::Plain T>
  Value(const T& given) {
    detail::assign(abi_, given);
  }

  // Returns the value as the C interface represents it.
  const analyzer_value& abi() const { return abi_; }

 private:
  analyzer_value abi_{};
};

namespace detail {

inline analyzer_text to_abi(std::string_view text) { return {text.data(), text.size()}; }
// A later host may have a larger struct, so an array is stepped through by the size that it gives.
template <class Sized>
const Sized& element_of(const Sized* first, std::size_t index) {
  return *reinterpret_cast<const Sized*>(reinterpret_cast<const char*>(first) +
                                         index * first->size);
}

inline std::string_view from_abi(analyzer_text text) { return {text.data, text.size}; }

inline analyzer_optional to_abi(std::optional<std::int64_t> figure) {
  return {figure.value_or(0), figure.has_value()};
}
inline std::optional<std::int64_t> from_abi(analyzer_optional figure) {
  return figure.known ? std::optional(figure.value) : std::nullopt;
}

// The connection to the host during one callback.
struct Link {
  const analyzer_host* host;
  analyzer_call* call;

  void check(analyzer_status status) const {
    if (status == ANALYZER_OK) return;
    throw Error(std::string(from_abi(host->last_error())), nullptr, {}, status);
  }

  // Returns null if the host lacks the ability.
  template <class Api>
  const Api* ability(std::string_view name) const {
    return static_cast<const Api*>(host->ability(to_abi(name)));
  }

  unsigned threads() const {
    const auto* api = ability<analyzer_threads_api>(ANALYZER_ABILITY_THREADS);
    return api ? api->allowed(call) : 1;
  }

  bool is_watched() const {
    const auto* api = ability<analyzer_watch_api>(ANALYZER_ABILITY_WATCH);
    return api && api->is_watched(call) != 0;
  }

  // Throws if a host function returned null or 0, which means that it failed.
  template <class Handle>
  Handle checked(Handle handle) const {
    check(handle ? ANALYZER_OK : ANALYZER_UNUSABLE);
    return handle;
  }
};

inline analyzer_problem problem_of(const Error& error) {
  return {sizeof(analyzer_problem),
          error.file(),
          to_abi(error.place().line),
          to_abi(error.place().offset),
          to_abi(error.what()),
          {},
          0};
}

inline analyzer_status fail(const analyzer_host& host, const Error& error) {
  const analyzer_problem problem = problem_of(error);
  host.fail(&problem);
  return error.status();
}

// Runs the plugin's code, and turns what it throws into a status.
template <class Body>
analyzer_status at_boundary(const analyzer_host& host, Body body) noexcept {
  try {
    body();
    return ANALYZER_OK;
  } catch (const Error& error) {
    return fail(host, error);
  } catch (const std::bad_alloc&) {
    return fail(host, Error("out of memory"));
  } catch (const std::exception& error) {
    return fail(host, Error(std::string("it threw an exception: ") + error.what(), nullptr, {},
                            ANALYZER_DEFECT));
  } catch (...) {
    return fail(host, Error("it threw an exception", nullptr, {}, ANALYZER_DEFECT));
  }
}

}  // namespace detail
}  // namespace analyzer::sdk
