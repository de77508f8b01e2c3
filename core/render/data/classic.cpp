#include "render/formats.hpp"

namespace analyzer {

void render_classic(const Result& result, const Style& /*style*/, Output& out) {
  for (const RunResult& run : result.runs) out.write(run.classic.bytes());
}

}  // namespace analyzer
