#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "log/events.hpp"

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

  std::optional<BadLine> decode(std::string_view line, Event& event);

 private:
  class Form;
  template <class T>
  class FormOf;
  template <class T>
  void add(std::string_view name, const Parts& parts);

  std::map<std::string, std::unique_ptr<Form>, std::less<>> forms_;
};

}  // namespace spark
