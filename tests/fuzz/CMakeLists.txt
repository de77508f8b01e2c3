# The tests use these too, so every build has them.
add_library(fuzz_targets STATIC damage.cpp in_process.cpp mapping_targets.cpp memory_files.cpp seeds.cpp
            targets.cpp)
target_include_directories(fuzz_targets PUBLIC ..)
target_link_libraries(fuzz_targets PUBLIC analyzer_check analyzer_fleet analyzer_render
                      Analyzer::json Analyzer::table)
target_compile_definitions(fuzz_targets PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           BUILD_DIR="${PROJECT_BINARY_DIR}")
add_library(fuzzer OBJECT fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE fuzz_targets)

if(NOT ANALYZER_FUZZ)
  # Optimising them would only slow the build.
  foreach(target fuzzer fuzz_targets)
    target_compile_options(${target} PRIVATE -O0)
  endforeach()
  return()
endif()

# Leave these uninstrumented, so that only the product's own branches guide the search.
foreach(target fuzzer fuzz_targets)
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
endforeach()
add_custom_target(fuzzers)
add_dependencies(fuzzers product)
foreach(name archives bigslice chrome codecs cromwell ducc fleet_lines hccl java mapping otel pickle
             pytorch saved_json saved_sqlite slices slurm spark table toil values)
  add_executable(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzzer fuzz_targets -fsanitize=fuzzer)
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
