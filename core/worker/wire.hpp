// Messages between the parent and its workers. Both are the same program, so a message is just its
// members in order, with no names and no version. A blob that lies in a file is not copied: the
// open file follows the message.
#pragma once

#include <cstring>
#include <deque>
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

class Packer {
 public:
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      pending_.append(reinterpret_cast<const char*>(&value), sizeof value);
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
  void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) put(item);
  }
  void put(const std::map<std::string, std::string>& items);
  template <class... T>
  void put(const std::variant<T...>& value) {
    put(value.index());
    std::visit([this](const auto& held) { this->put(held); }, value);
  }

  void send(const FileDescriptor& channel);
  std::string bytes() const;

 private:
  std::vector<Blob> parts_;
  std::vector<Blob> files_;
  std::string pending_;
};

class Unpacker {
 public:
  explicit Unpacker(Blob message) : message_(std::move(message)), rest_(message_.bytes()) {}
  // Waits for one message. None if the other side has gone.
  static std::optional<Unpacker> receive(const FileDescriptor& channel);

  template <class T>
  void get(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      std::memcpy(&value, take(sizeof value).data(), sizeof value);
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
  void get(std::map<std::string, std::string>& items);
  template <class... T>
  void get(std::variant<T...>& value) {
    const auto held = next<std::size_t>();
    if (held >= sizeof...(T)) throw MalformedMessage();
    boost::mp11::mp_with_index<sizeof...(T)>(
        held, [&](auto index) { get(value.template emplace<index>()); });
  }

  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

 private:
  std::string_view take(std::size_t count);

  Blob message_;
  std::string_view rest_;
  std::deque<Blob> files_;
};

template <class Message>
void send(const FileDescriptor& channel, const Message& message) {
  Packer packer;
  packer.put(message);
  packer.send(channel);
}

template <class Message>
std::optional<Message> receive(const FileDescriptor& channel) {
  auto unpacker = Unpacker::receive(channel);
  return unpacker ? std::optional(unpacker->next<Message>()) : std::nullopt;
}

}  // namespace analyzer
