#include "support/scratch.hpp"

#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <vector>

namespace fs = std::filesystem;

namespace {

[[noreturn]] void become_shell(const std::string& script) {
  ::execlp("bash", "bash", "-c", script.c_str(), nullptr);
  ::_exit(127);
}

int exit_code_of(pid_t child) {
  int status = 0;
  ::waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

std::string with_plain_line_ends(std::string text) {
  for (auto at = text.find("\r\n"); at != std::string::npos; at = text.find("\r\n", at)) {
    text.erase(at, 1);
  }
  return text;
}

std::vector<std::string> split_at(char separator, const std::string& text) {
  std::vector<std::string> parts;
  std::istringstream stream(text + separator);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::vector<std::size_t> column_indexes(const std::string& header, const std::string& columns) {
  std::vector<std::size_t> indexes;
  const auto names = split_at('\t', header);
  std::istringstream wanted(columns);
  for (std::string column; wanted >> std::quoted(column, '\'');) {
    const auto found = std::ranges::find(names, column);
    BOOST_TEST_REQUIRE((found != names.end()), "no column '" << column << "' among: " << header);
    indexes.push_back(found - names.begin());
  }
  return indexes;
}

boost::test_tools::predicate_result verdict(bool passed, const std::string& text) {
  boost::test_tools::predicate_result result(passed);
  result.message() << "\nThe text was:\n" << text;
  return result;
}

}  // namespace

Scratch::Scratch() {
  std::string pattern = (fs::temp_directory_path() / "analyzer-test-XXXXXX").string();
  BOOST_TEST_REQUIRE(::mkdtemp(pattern.data()) != nullptr);
  folder_ = pattern;
  fs::create_directory(folder_ / "work");
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

void Scratch::write(const std::string& name, std::string_view bytes) const {
  fs::create_directories(fs::path(path(name)).parent_path());
  std::ofstream(path(name), std::ios::binary) << bytes;
}

std::string Scratch::read(const std::string& name) const { return file_bytes(path(name)); }

std::string Scratch::script(const std::string& command) const {
  return "set -o pipefail; unset COLUMNS DUCC_HOME NO_COLOR ANALYZER_PLUGIN_PATH; cd '" + path("") +
         "'; export TERM=xterm XDG_DATA_HOME=$PWD/../data SOURCE='" SOURCE_DIR
         "' PLUGINS='" BUILD_DIR "/tests/plugins' PATH='" BUILD_DIR
         "/bin':$PATH; ln -sfn \"$SOURCE/plugins\" ../plugins;"
         "TOIL=../plugins/toil/sample/jobstore BIGSLICE=../plugins/bigslice/sample/trace.json "
         "DUCC=../plugins/ducc/sample HCCL=../plugins/hccl/sample/profile.tar.zst "
         "SPARK=../plugins/spark/sample/local-1798192760220.zstd\n" +
         command;
}

Ran Scratch::run(const std::string& command) const {
  const pid_t child = ::fork();
  if (child == 0) become_shell(script("exec </dev/null >../out 2>../err\n" + command));
  const int code = exit_code_of(child);
  return {code, file_bytes(folder_ / "out"), file_bytes(folder_ / "err")};
}

std::string Scratch::out(const std::string& command) const {
  const Ran ran = run(command);
  // Show standard output too, because Ninja prints the compiler's errors there.
  BOOST_TEST(ran.code == 0, command << " exited with " << ran.code << ": " << ran.err << ran.out);
  return with_plain_line_ends(ran.out);
}

std::string Scratch::quiet(const std::string& command) const {
  std::string output = out(command);
  BOOST_TEST(file_bytes(folder_ / "err") == "");
  return output;
}

std::string Scratch::cells(const std::string& input, const std::string& report,
                           const std::string& columns) const {
  return select_columns(out("analyzer --format=tsv --report=" + report + " " + input), columns);
}

std::string Scratch::err(int code, const std::string& command) const {
  const Ran ran = run(command);
  BOOST_TEST(ran.code == code, command << " exited with " << ran.code << ": " << ran.err);
  return ran.err;
}

std::string Scratch::on_terminal(const std::string& command, unsigned short columns) const {
  const winsize size{24, columns, 0, 0};
  int terminal = -1;
  const pid_t child = ::forkpty(&terminal, nullptr, nullptr, &size);
  if (child == 0) become_shell(script(command));
  std::string shown;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; (count = ::read(terminal, buffer.data(), buffer.size())) > 0;) {
    shown.append(buffer.data(), count);
  }
  ::close(terminal);
  BOOST_TEST(exit_code_of(child) == 0, shown);
  return with_plain_line_ends(shown);
}

std::string select_columns(const std::string& tsv, const std::string& columns) {
  std::istringstream lines(tsv);
  std::string line;
  std::getline(lines, line);
  const auto indexes = column_indexes(line, columns);
  std::string selected;
  while (std::getline(lines, line)) {
    const auto row = split_at('\t', line);
    for (const std::size_t index : indexes) selected += row.at(index) + ' ';
    selected.back() = ';';
  }
  return selected;
}

std::string file_bytes(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  BOOST_TEST_REQUIRE(file.is_open(), "cannot open " << path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

boost::test_tools::predicate_result has(const std::string& text, std::string_view part) {
  return verdict(text.find(part) != std::string::npos, text);
}

boost::test_tools::predicate_result lacks(const std::string& text, std::string_view part) {
  return verdict(text.find(part) == std::string::npos, text);
}
