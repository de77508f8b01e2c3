#include "wire.hpp"

#include <algorithm>
#include <system_error>

namespace analyzer {
namespace {

// None if the other side goes first. A large message lands in a spool file.
std::optional<Blob> read_exactly(const FileDescriptor& channel, std::size_t size) {
  Spool message;
  std::vector<char> buffer(std::min<std::size_t>(size, 256 << 10));
  while (message.size() < size) {
    std::size_t count = 0;
    try {
      count = channel.read_some({buffer.data(), std::min(buffer.size(), size - message.size())});
    } catch (const std::system_error& error) {
      if (error.code() != std::errc::connection_reset) throw;
    }
    if (count == 0) return std::nullopt;
    message.append({buffer.data(), count});
  }
  return std::move(message).finish();
}

}  // namespace

void Packer::put(const std::string& text) {
  put(text.size());
  pending_ += text;
}

void Packer::put(const Blob& blob) {
  put(blob.bytes().size());
  parts_.emplace_back(std::exchange(pending_, {}));
  parts_.push_back(blob);
}

void Packer::put(const std::map<std::string, std::string>& items) {
  put(items.size());
  for (const auto& [key, value] : items) {
    put(key);
    put(value);
  }
}

void Packer::send(const FileDescriptor& channel) {
  parts_.emplace_back(std::exchange(pending_, {}));
  std::size_t size = 0;
  for (const Blob& part : parts_) size += part.bytes().size();
  channel.write({reinterpret_cast<const char*>(&size), sizeof size});
  for (const Blob& part : parts_) channel.write(part.bytes());
}

std::string Packer::bytes() const {
  std::string all;
  for (const Blob& part : parts_) all += part.bytes();
  return all + pending_;
}

std::optional<Unpacker> Unpacker::receive(const FileDescriptor& channel) {
  const auto header = read_exactly(channel, sizeof(std::size_t));
  if (!header) return std::nullopt;
  const auto message = read_exactly(channel, Unpacker(*header).next<std::size_t>());
  return message ? std::optional(Unpacker(*message)) : std::nullopt;
}

void Unpacker::get(std::map<std::string, std::string>& items) {
  for (auto left = next<std::size_t>(); left > 0; --left) get(items[next<std::string>()]);
}

std::string_view Unpacker::take(std::size_t count) {
  if (count > rest_.size()) throw MalformedMessage();
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

}  // namespace analyzer
