#include "fuzz/targets.hpp"

namespace fuzz {

std::span<const Target> targets() {
  static const std::vector<Target> all = [] {
    std::vector<Target> found;
    for (const auto family : {json_targets, text_targets, binary_targets, pickle_targets,
                              spark_targets, reader_targets, pipeline_targets}) {
      analyzer::append_all(found, family());
    }
    return found;
  }();
  return all;
}

}  // namespace fuzz
