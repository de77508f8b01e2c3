// Writes synthetic HCCL profiles for tests. The JSON has single quotes until it is saved.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/json_text.hpp"
#include "support/scratch.hpp"

using Texts = std::vector<std::string>;

// Returns 'key':{members}.
inline std::string under(const std::string& key, const Texts& members) {
  return fmt::format("'{}':{{{}}}", key, fmt::join(members, ","));
}

// A field in `more` replaces the default.
inline std::string timing(double elapse, double wait = 0, double transit = 0,
                          const std::string& more = "") {
  return fmt::format(
      "'Communication Time Info':{{'Start Timestamp(us)':1000.5,'Elapse Time(ms)':{},"
      "'Wait Time(ms)':{},'Transit Time(ms)':{},'Wait Time Ratio':0.9{}}}",
      elapse, wait, transit, more);
}

// Returns a transport that moved all of its data in one packet.
inline std::string transport(const std::string& type, double size, double time) {
  return fmt::format(
      "'{0}':{{'Transit Size(MB)':{1},'Transit Time(ms)':{2},'Bandwidth(GB/s)':7,"
      "'Large Packet Ratio':0.5,'Size Distribution':{{'{1}':[1,{2}]}}}}",
      type, size, time);
}

inline std::string transports(const Texts& each) {
  return under("Communication Bandwidth Info", each);
}

inline std::string link(const std::string& ends, double size, double time,
                        const std::string& type = "HCCS", const std::string& op_name = "op") {
  return fmt::format(
      "'{}':{{'Transport Type':'{}','Transit Size(MB)':{},'Transit Time(ms)':{},"
      "'Bandwidth(GB/s)':7,'Op Name':'{}'}}",
      ends, type, size, time, op_name);
}

struct HcclProfile : Scratch {
  static constexpr const char* times = "communication_time_info";
  static constexpr const char* bandwidths = "communication_bandwidth_info";
  static constexpr const char* matrix = "communication_matrix";

  // Like cells(), but writes "1" for "1.0", and keeps only the rows that contain `part`.
  std::string figures(const std::string& input, const std::string& report,
                      const std::string& columns, const std::string& part = "") const {
    const std::string filter = fmt::format(R"(sed -n '1p; 1d; /{}/p' | sed -E 's/\.0(\t|$)/\1/g')",
                                           part.empty() ? "^" : part);
    return select_columns(
        out(fmt::format("analyzer --format=tsv --report={} {} | {}", report, input, filter)),
        columns);
  }

  void save(const std::string& file, const Texts& members) const {
    write(file, double_quoted(fmt::format("{{{}}}", fmt::join(members, ","))));
  }

  // Writes the merged file "m", with these operators in step 1 of ranks 0 and 1.
  void merged(const Texts& operators) const {
    save("m", {under("(1, 0)", {under("step1", operators)})});
  }

  // Writes a rank's folder under "p", with these sections in step 1 of its two files. Returns the
  // path of the rank's output folder.
  std::string rank(int number, const Texts& sections, const Texts& matrix_sections = {},
                   int timestamp = 5) const {
    const std::string folder = fmt::format("p/host_{}_{}_ascend_pt", number, timestamp);
    std::string output = folder + "/ASCEND_PROFILER_OUTPUT";
    write(fmt::format("{}/profiler_info_{}.json", folder, number), "{}");
    save(output + "/communication.json", {under("step1", sections)});
    save(output + "/communication_matrix.json", {under("step1", matrix_sections)});
    return output;
  }

  static std::string collective(const std::string& op, const Texts& members) {
    return under("collective", {under(op, members)});
  }
};
