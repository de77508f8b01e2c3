#include "worker/wire.hpp"

#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "base/errors.hpp"

namespace analyzer {
namespace {

// Returns nullopt if the other side closes first. A large message goes to a temporary file.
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

// A socket message of one byte, with room for a file descriptor.
struct FileMessage {
  FileMessage() = default;
  FileMessage(const FileMessage&) = delete;

  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))]{};
  msghdr header{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
};

void send_file(const FileDescriptor& channel, int file) {
  FileMessage message;
  cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
  rights->cmsg_len = CMSG_LEN(sizeof file);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(rights), &file, sizeof file);
  if (TEMP_FAILURE_RETRY(::sendmsg(channel.number(), &message.header, 0)) < 0) {
    throw errno_error("cannot pass a temporary file");
  }
}

// Returns nullopt if the other side closes first.
std::optional<Blob> receive_file(const FileDescriptor& channel) {
  FileMessage message;
  if (TEMP_FAILURE_RETRY(::recvmsg(channel.number(), &message.header, 0)) <= 0) return std::nullopt;
  const cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
  if (!rights) return std::nullopt;
  int number = -1;
  std::memcpy(&number, CMSG_DATA(rights), sizeof number);
  FileDescriptor file(number, "a worker's temporary file");
  struct stat status {};
  if (::fstat(number, &status) != 0) return std::nullopt;
  return Blob(std::move(file), status.st_size).without_file();
}

struct Header {
  std::size_t bytes = 0;
  std::size_t files = 0;
};

}  // namespace

void Packer::put(const std::string& text) {
  put(text.size());
  bytes_ += text;
}

void Packer::put(const Blob& blob) {
  put(blob.file() != nullptr);
  if (blob.file()) return files_.push_back(blob);
  put(blob.bytes().size());
  bytes_ += blob.bytes();
}

void send(const FileDescriptor& channel, const Message& message) {
  channel.write(pack(Header{message.bytes.bytes().size(), message.files.size()}).bytes.bytes());
  channel.write(message.bytes.bytes());
  for (const Blob& blob : message.files) send_file(channel, blob.file()->number());
}

std::optional<Message> receive(const FileDescriptor& channel) {
  const auto start = read_exactly(channel, sizeof(Header));
  if (!start) return std::nullopt;
  const auto header = unpack<Header>(*start);
  const auto bytes = read_exactly(channel, header.bytes);
  if (!bytes) return std::nullopt;
  Message message{*bytes};
  while (message.files.size() < header.files) {
    const auto file = receive_file(channel);
    if (!file) return std::nullopt;
    message.files.push_back(*file);
  }
  return message;
}

void Unpacker::get(Blob& blob) {
  if (const bool in_file = next<bool>(); !in_file) {
    blob = message_.bytes.slice(take(next<std::size_t>()));
    return;
  }
  if (files_taken_ == message_.files.size()) throw MalformedMessage();
  blob = message_.files[files_taken_++].without_file();
}

std::string_view Unpacker::take(std::size_t count) {
  if (count > rest_.size()) throw MalformedMessage();
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

}  // namespace analyzer
