// The baseline of the speed race: the least time that a Boost.JSON reader that skips nothing can
// take. It parses files, or every file under folders, on one thread, and keeps nothing.
#include <cstdio>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <vector>

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>

namespace json = boost::json;

struct Nothing {
  static constexpr std::size_t max_array_size = -1, max_object_size = -1, max_string_size = -1,
                               max_key_size = -1;
  using Error = boost::system::error_code;
  using Text = json::string_view;
  bool on_document_begin(Error&) { return true; }
  bool on_document_end(Error&) { return true; }
  bool on_array_begin(Error&) { return true; }
  bool on_array_end(std::size_t, Error&) { return true; }
  bool on_object_begin(Error&) { return true; }
  bool on_object_end(std::size_t, Error&) { return true; }
  bool on_string_part(Text, std::size_t, Error&) { return true; }
  bool on_string(Text, std::size_t, Error&) { return true; }
  bool on_key_part(Text, std::size_t, Error&) { return true; }
  bool on_key(Text, std::size_t, Error&) { return true; }
  bool on_number_part(Text, Error&) { return true; }
  bool on_int64(std::int64_t, Text, Error&) { return true; }
  bool on_uint64(std::uint64_t, Text, Error&) { return true; }
  bool on_double(double, Text, Error&) { return true; }
  bool on_bool(bool, Error&) { return true; }
  bool on_null(Error&) { return true; }
  bool on_comment_part(Text, Error&) { return true; }
  bool on_comment(Text, Error&) { return true; }
};

int main(int count, char** arguments) {
  json::parse_options options;
  options.max_depth = 2000;
  json::basic_parser<Nothing> parser(options);
  std::vector<char> block(1 << 20);
  std::size_t values = 0;

  auto parse = [&](const std::filesystem::path& path) {
    std::FILE* file = std::fopen(path.c_str(), "rb");
    if (!file) throw std::runtime_error("cannot open " + path.string());
    parser.reset();
    while (std::size_t size = std::fread(block.data(), 1, block.size(), file)) {
      for (std::size_t at = 0; at < size;) {
        boost::system::error_code error;
        at += parser.write_some(true, block.data() + at, size - at, error);
        if (error) throw std::runtime_error(path.string() + ": " + error.message());
        if (parser.done()) ++values, parser.reset();
      }
    }
    std::fclose(file);
  };

  for (const std::filesystem::path input : std::span(arguments, count).subspan(1)) {
    if (!std::filesystem::is_directory(input)) {
      parse(input);
      continue;
    }
    for (const auto& entry : std::filesystem::recursive_directory_iterator(input))
      if (entry.is_regular_file()) parse(entry.path());
  }
  std::printf("%zu values\n", values);
}
