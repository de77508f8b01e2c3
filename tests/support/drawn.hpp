// A fixture that installs the plugin in test_plugins/drawn.cpp and writes inputs for it. Each input
// is named after the shape of run that the plugin makes from it.
#pragma once

#include "support/scratch.hpp"

struct Drawn : Scratch {
  Drawn() {
    for (const std::string shape : {"hostile", "untimed", "clocks", "extremes", "lazy"}) {
      write(shape, "drawn " + shape);
    }
    out("mkdir -p ../data/analyzer/plugins; ln -s \"$PLUGINS\"/drawn/* ../data/analyzer/plugins");
  }

  // Returns the query's rows, with a space between cells and ';' after each row. The query goes
  // through a file, so that it needs no shell quoting.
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
