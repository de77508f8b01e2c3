// The fixture of the fleet's tests, which builds a fleet of runs in the folder "logs".
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/scratch.hpp"

struct Logs : Scratch {
  Logs() { out("mkdir logs"); }

  void add_samples() const {
    out("cp -r $TOIL $BIGSLICE $HCCL $SPARK logs; cp -r $DUCC logs/ducc");
  }

  // Writes a bigslice trace in which four machines each run ten tasks in a row.
  void trace(const std::string& name, int task_s, int times_on_last = 1,
             const std::string& op = "map") const {
    std::vector<std::string> events;
    for (int machine = 1; machine <= 4; ++machine) {
      events.push_back(fmt::format(
          R"({{"pid":{0},"tid":0,"ts":0,"ph":"M","name":"process_name","args":{{"name":"m{0}"}}}})",
          machine));
      const long length_us = 1'000'000L * task_s * (machine == 4 ? times_on_last : 1);
      for (int task = 0; task < 10; ++task) {
        events.push_back(fmt::format(
            R"({{"pid":{},"tid":1,"ts":{},"ph":"X","dur":{},"name":"inv1_{}@40:{}","cat":"task","args":{{"readDuration":0}}}})",
            machine, task * length_us, length_us, op, machine * 10 - 10 + task));
      }
    }
    write("logs/" + name, fmt::format(R"({{"traceEvents":[{}]}})", fmt::join(events, ",")));
  }

  // Like cells(), for a fleet. The command must exit with `code`.
  std::string rows(const std::string& report, const std::string& columns, int code = 0,
                   const std::string& command = "analyzer fleet logs") const {
    err(code, command + " --format=tsv --report=" + report + " > ../table");
    return select_columns(read("../table"), columns);
  }
};
