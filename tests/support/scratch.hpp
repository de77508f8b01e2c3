#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <boost/test/unit_test.hpp>

struct Ran {
  int code;
  std::string out;
  std::string err;
};

// A folder of its own for one test, and a shell in it. There `analyzer` is the program under test,
// $SOURCE the checkout, $PLUGINS the test plugins' folders, and $BIGSLICE, $DUCC, $HCCL, $SPARK
// and $TOIL the samples.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  ~Scratch();

  std::string path(const std::string& name) const { return (folder_ / "work" / name).string(); }
  void write(const std::string& name, std::string_view bytes) const;
  std::string read(const std::string& name) const;

  Ran run(const std::string& command) const;
  // Its standard output, with CSV's line ends made plain. It must succeed.
  std::string out(const std::string& command) const;
  // The same, and it must say nothing on standard error.
  std::string quiet(const std::string& command) const;
  // Some columns of a report, chosen as for `cut -f`, with a space between cells and ';' after
  // rows.
  std::string cells(const std::string& input, const std::string& report,
                    const std::string& columns) const;
  // Its standard error. It must exit with this code.
  std::string err(int code, const std::string& command) const;
  // All that it shows on a terminal of so many columns.
  std::string on_terminal(const std::string& command, unsigned short columns = 80) const;

 private:
  std::string script(const std::string& command) const;

  std::filesystem::path folder_;
};

std::string file_bytes(const std::filesystem::path& path);

// These show the text when they fail.
boost::test_tools::predicate_result has(const std::string& text, std::string_view part);
boost::test_tools::predicate_result lacks(const std::string& text, std::string_view part);
