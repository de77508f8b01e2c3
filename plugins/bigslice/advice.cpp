#include "bigslice/advice.hpp"

#include <fmt/format.h>

namespace bigslice {

std::string advise(const analyzer::sdk::Case& found) {
  const auto figure = [&](std::string_view name) {
    return found.evidence.number(name).value_or(0);
  };
  if (found.kind == "skew") {
    return "After a shuffle this is usually a hot key: salt it, or combine first with Reduce and "
           "not "
           "Cogroup. In a reader, split the input evenly over the shards.";
  }
  if (found.kind == "tiny_tasks") {
    return fmt::format("Use about {:.0f} shards: lower nshard where the slice is made.",
                       figure("suggested_tasks"));
  }
  if (found.kind == "slow_resource") {
    return "See the machine's load and memory on the driver's /debug/status page. If its tasks "
           "crowd each other, lower exec.MaxLoad or mark them bigslice.Exclusive.";
  }
  if (found.kind == "failures") {
    return found.evidence.text("example").value_or("").starts_with("lost")
               ? "Machines were lost with their output. Use on-demand instances if they were "
                 "reclaimed, or lower exec.MaxLoad if they ran out of memory."
               : "Fix the error; the driver's log has its stack trace.";
  }
  if (found.kind != "idle") return "";
  return found.cause == "gaps"
             ? "bigslice keeps its machines until Shutdown: move the driver's own work out of the "
               "session, or run independent invocations concurrently."
             : "Raise nshard or Reshard the slice, or start fewer machines with exec.Parallelism.";
}

}  // namespace bigslice
