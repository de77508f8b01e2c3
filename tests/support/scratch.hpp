// The fixture that most tests use to run the program, and the checks that they make on its output.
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

// Gives a test an empty folder, and runs shell commands in it. In those commands, `analyzer` is the
// program under test, $SOURCE is the checkout, and $PLUGINS holds a folder for each test plugin.
// $BIGSLICE, $DUCC, $HCCL, $SPARK and $TOIL are the paths of the plugins' samples.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  ~Scratch();

  std::string path(const std::string& name) const { return (folder_ / "work" / name).string(); }
  void write(const std::string& name, std::string_view bytes) const;
  std::string read(const std::string& name) const;

  Ran run(const std::string& command) const;
  // Checks that the command succeeds. Returns its standard output, with CR LF turned into LF.
  std::string out(const std::string& command) const;
  // Like out(), but also checks that standard error is empty.
  std::string quiet(const std::string& command) const;
  // Runs analyzer on the input, and returns select_columns() of one report.
  std::string cells(const std::string& input, const std::string& report,
                    const std::string& columns) const;
  // Checks that the command exits with this code, and returns its standard error.
  std::string err(int code, const std::string& command) const;
  // Runs the command on a terminal of this width, and returns all that it printed there.
  std::string on_terminal(const std::string& command, unsigned short columns = 80) const;

 private:
  std::string script(const std::string& command) const;

  std::filesystem::path folder_;
};

// Returns the rows of a TSV table without its header, with a space between cells and ';' after each
// row. `columns` holds the names of the columns to keep, such as "sqlID 'SQL Duration'".
std::string select_columns(const std::string& tsv, const std::string& columns);

std::string file_bytes(const std::filesystem::path& path);

// These checks print the whole text when they fail.
boost::test_tools::predicate_result has(const std::string& text, std::string_view part);
boost::test_tools::predicate_result lacks(const std::string& text, std::string_view part);
