// Chooses the file to read for each content, among the files of one rank or of one merged output.
// A text file wins over a database, unless it is unusable.
#pragma once

#include <map>

#include "hccl/database_layout.hpp"
#include "hccl/rank_folder.hpp"

namespace hccl {

// Returns the name of the text file that holds this content.
std::string_view text_file_for(Content content, bool is_merged);

class Sources {
 public:
  struct Choice {
    sdk::Entry file;
    bool is_database = false;
    bool has_rows = true;  // false for a rank's text matrix that has operators but no links
  };

  // `rank` is nullopt for a merged output. This reads nothing.
  Sources(Entries files, std::optional<Rank> rank) : files_(std::move(files)), rank_(rank) {}

  // Reads the start of the files that may hold this content, and chooses one. Different objects
  // may do so on different threads.
  void examine(Content content);

  // The functions below tell what examine() found.

  const std::optional<Choice>& choice(Content content) const { return result(content).choice; }
  // Whether a file that should hold this content is there, but unusable.
  bool is_damaged(Content content) const { return result(content).is_damaged; }

  struct Problem {
    sdk::Entry file;
    sdk::Error error;
  };
  // Returns the databases that had to be opened.
  const Entries& databases() const { return databases_; }
  // Each unusable file or table is listed once.
  const std::vector<Problem>& problems() const { return problems_; }

 private:
  struct Result {
    std::optional<Choice> choice;
    bool is_damaged = false;
  };

  const Result& result(Content content) const { return results_[static_cast<int>(content)]; }
  Result examine_text(const sdk::Entry& file, Content content);
  Result examine_database(const sdk::Entry& file, Content content);

  Entries files_;
  std::optional<Rank> rank_;
  std::array<Result, all_contents.size()> results_;
  std::map<const analyzer_entry*, DatabaseSurvey> surveys_;
  Entries databases_;
  std::vector<Problem> problems_;
};

}  // namespace hccl
