// Serialises the messages between the main process and its workers. Both run the same program, so
// a message is just its members in order, without names or a version. Any aggregate can be sent.
#pragma once

#include <cstring>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include <boost/mp11/algorithm.hpp>
#include <boost/pfr/core.hpp>

#include "base/file_descriptor.hpp"
#include "base/spool.hpp"

namespace analyzer {

struct MalformedMessage : std::runtime_error {
  MalformedMessage() : std::runtime_error("a worker's message is malformed") {}
};

struct Message {
  Blob bytes;
  // A Blob that is backed by a file is not copied. Its descriptor is sent after the bytes.
  std::vector<Blob> files;
};

void send(const FileDescriptor& channel, const Message& message);
// Waits for one message. Returns nullopt if the other side has gone.
std::optional<Message> receive(const FileDescriptor& channel);

class Packer {
 public:
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof(T));
    } else if constexpr (std::ranges::range<T>) {
      put(value.size());
      for (const auto& item : value) put(item);
    } else {
      boost::pfr::for_each_field(value, [this](const auto& field) { this->put(field); });
    }
  }
  void put(const std::string& text);
  void put(const Blob& blob);
  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class T>
  void put(const std::pair<const std::string, T>& entry) {
    put(entry.first);
    put(entry.second);
  }
  template <class... T>
  void put(const std::variant<T...>& value) {
    put(value.index());
    std::visit([this](const auto& held) { this->put(held); }, value);
  }

  Message finish() && { return {Blob(std::move(bytes_)), std::move(files_)}; }

 private:
  std::string bytes_;
  std::vector<Blob> files_;
};

// Throws MalformedMessage if the message ends too early.
class Unpacker {
 public:
  explicit Unpacker(Message message)
      : message_(std::move(message)), rest_(message_.bytes.bytes()) {}

  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

 private:
  template <class T>
  void get(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      std::memcpy(&value, take(sizeof(T)).data(), sizeof(T));
    } else {
      boost::pfr::for_each_field(value, [this](auto& field) { this->get(field); });
    }
  }
  void get(std::string& text) { text = take(next<std::size_t>()); }
  void get(Blob& blob);
  template <class T>
  void get(std::optional<T>& value) {
    if (next<bool>()) value = next<T>();
  }
  template <class T>
  void get(std::vector<T>& items) {
    for (auto left = next<std::size_t>(); left > 0; --left) get(items.emplace_back());
  }
  template <class T>
  void get(std::map<std::string, T>& items) {
    for (auto left = next<std::size_t>(); left > 0; --left) get(items[next<std::string>()]);
  }
  template <class... T>
  void get(std::variant<T...>& value) {
    const auto held = next<std::size_t>();
    if (held >= sizeof...(T)) throw MalformedMessage();
    boost::mp11::mp_with_index<sizeof...(T)>(
        held, [&](auto index) { get(value.template emplace<index>()); });
  }
  std::string_view take(std::size_t count);

  Message message_;
  std::string_view rest_;
  std::size_t files_taken_ = 0;
};

template <class... T>
Message pack(const T&... values) {
  Packer packer;
  (packer.put(values), ...);
  return std::move(packer).finish();
}

template <class T>
T unpack(Blob bytes) {
  return Unpacker({std::move(bytes)}).next<T>();
}

}  // namespace analyzer
