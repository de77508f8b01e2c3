#pragma once

#include "support/scratch.hpp"

// With inputs for tests/test_plugins/drawn.cpp, each named after its shape.
struct Drawn : Scratch {
  Drawn() {
    for (const std::string shape : {"hostile", "untimed", "clocks", "extremes", "lazy"}) {
      write(shape, "drawn " + shape);
    }
    out("mkdir -p ../data/analyzer/plugins; ln -s \"$PLUGINS\"/drawn/* ../data/analyzer/plugins");
  }

  // As tab-separated rows with ';' after each. The query is in a file, so that no shell reads it.
  std::string query(const std::string& sql, const std::string& inputs) const {
    write("../sql", sql);
    return out("analyzer query --format=tsv -- \"$(cat ../sql)\" " + inputs +
               " | tail -n +2 | tr '\\t\\n' ' ;'");
  }

  // Runs statements on a database, as a user's own tool would.
  std::string edit(const std::string& file, const std::string& sql) const {
    write("../sql", sql);
    return quiet("sqlite3 " + file + " < ../sql");
  }
};
