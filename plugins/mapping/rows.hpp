// Cuts a file into rows, in each of the formats that a mapping can name, and recognises such files.
#pragma once

#include "mapping/evaluator.hpp"

namespace mapping {

// Columns that every row has. Their names begin with "_".
constexpr std::string_view path_column = "_path", key_column = "_key";

// Receives the rows of one file. Each row has one cell for each of the wanted columns.
class RowSink {
 public:
  virtual ~RowSink() = default;
  // `record` counts from 1 in a JSON document, where lines say little. It is 0 otherwise. Within
  // a document, cells at the same address have the same text.
  virtual void add_row(Row cells, sdk::Place place, std::int64_t record) = 0;
  // Receives the outer fields of a JSON document that has no records.
  virtual void add_document(Row cells) = 0;
  virtual void add_loss(const sdk::Place& place, std::string_view cause,
                        std::string_view detail) = 0;
};

struct RowRequest {
  const Input& input;
  const sdk::Entry& file;
  const std::vector<InputColumn>& columns;
};

// Each throws Mistake if the file lacks a column that the mapping needs.
void read_table(const RowRequest& request, RowSink& sink);
void read_json(const RowRequest& request, RowSink& sink);
void read_lines(const RowRequest& request, RowSink& sink);

// These say whether the start of a file has the columns by which the mapping recognises it.
bool table_fits(const Input& input, std::string_view head);
bool json_fits(const Input& input, std::string_view head);
bool lines_fit(const Input& input, std::string_view head);
// Like json_fits(), but reads on while the file's first document lasts.
bool whole_json_fits(const Input& input, const sdk::Entry& file);

// Returns the name's heading key, or that of the column for which it is a synonym.
std::string column_key(const Input& input, std::string_view name);
// Says whether the file has a column of this name.
using HasColumn = std::function<bool(const std::string& name)>;
bool has_required_columns(const Input& input, const HasColumn& has);
// These two throw a Mistake that names the nearest of the columns that the file does have.
void check_required_columns(const Input& input, const HasColumn& has, const Strings& present);
void check_used_columns(const RowRequest& request, const HasColumn& has, const Strings& present);

}  // namespace mapping
