#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <analyzer/json.hpp>

#include "spark/log/events.hpp"

namespace spark {

// Why a line gives no event.
struct BadLine {
  std::string cause;
  std::int64_t offset = 0;  // within the line
};

// The line's "Event", or empty if it has none. The rest of the line may be missing.
std::string event_name(std::string_view line);

// Turns one line into one event, whatever came before it.
class Decoder {
 public:
  explicit Decoder(const Parts& parts);
  ~Decoder();

  // The nodes for the line's kind of event. Several threads may call it at once.
  const analyzer::json::Node& root_of(std::string_view line) const;
  // Decodes the current one of lines whose roots come from root_of(). The event is valid until the
  // next call, and the caller may move from it.
  static std::variant<Event*, BadLine> decode(analyzer::json::Lines& lines);

 private:
  struct Form;
  template <class T>
  struct FormOf;
  template <class T>
  void add(std::string_view name, const Parts& parts);

  std::map<std::string, std::unique_ptr<Form>, std::less<>> forms_;
  std::unique_ptr<Form> unknown_;
};

}  // namespace spark
