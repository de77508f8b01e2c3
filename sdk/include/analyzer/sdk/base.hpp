// The SDK's basic types: errors, cell values, and conversions to and from the C interface.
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
  std::optional<std::int64_t> line{};    // from 1
  std::optional<std::int64_t> offset{};  // from 0
};

// Throw this when the input cannot be used: exit code 1. Other exceptions count as plugin bugs.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& cause, const analyzer_entry* file = nullptr, Place place = {},
                 analyzer_status status = ANALYZER_UNUSABLE)
      : std::runtime_error(cause), file_(file), place_(place), status_(status) {}

  const analyzer_entry* file() const { return file_; }
  Place place() const { return place_; }
  analyzer_status status() const { return status_; }

 private:
  const analyzer_entry* file_;
  Place place_;
  analyzer_status status_;
};

// Throw this when an option has a wrong value: exit code 2.
class UsageError : public Error {
 public:
  explicit UsageError(const std::string& cause) : Error(cause, nullptr, {}, ANALYZER_USAGE) {}
};

enum class Type : analyzer_type {
  boolean = ANALYZER_TYPE_BOOLEAN,
  integer = ANALYZER_TYPE_INTEGER,
  real = ANALYZER_TYPE_REAL,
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

// A table cell or a metric's value: a number, a bool, a text, std::nullopt, or an optional number,
// bool or text. A Value does not own its text.
class Value {
 public:
  Value() = default;

  template <detail::Plain T>
  Value(const T& given) {
    detail::assign(abi_, given);
  }

  const analyzer_value& abi() const { return abi_; }

 private:
  analyzer_value abi_{};
};

namespace detail {

inline analyzer_text to_abi(std::string_view text) { return {text.data(), text.size()}; }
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
