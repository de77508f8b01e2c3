# The tests use these too, so every build has them. The readers of pickles and Java streams are
# private to their plugins, and a program can take the objects of only one plugin, so they are
# compiled a second time.
set(private_readers ducc/java_stream.cpp toil/pickle.cpp toil/python.cpp)
list(TRANSFORM private_readers PREPEND ${PROJECT_SOURCE_DIR}/plugins/)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/fuzzer[.]cpp$")
add_library(fuzz_targets STATIC ${sources} ${private_readers} $<TARGET_OBJECTS:spark>)
target_include_directories(fuzz_targets PUBLIC .. PRIVATE ../../plugins ../../sdk)
target_link_libraries(fuzz_targets PUBLIC analyzer_check analyzer_fleet analyzer_render
                      Analyzer::json Analyzer::table Analyzer::unicode)
target_compile_definitions(fuzz_targets PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           BUILD_DIR="${PROJECT_BINARY_DIR}")

if(NOT ANALYZER_FUZZ)
  add_library(fuzzer OBJECT fuzzer.cpp)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_compile_definitions(fuzzer PRIVATE FUZZ_FAMILY=json_targets)
  # Optimising them would only slow the build, and so would reading their headers twice.
  foreach(target fuzzer fuzz_targets)
    target_compile_options(${target} PRIVATE -O0)
  endforeach()
  set_target_properties(fuzz_targets PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  return()
endif()

# Leave our own code uninstrumented, so that only the product's branches guide the search.
set_source_files_properties(fuzzer.cpp ${sources} PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
# With an object for each file, a program gets only what its family needs.
set_target_properties(fuzz_targets PROPERTIES UNITY_BUILD OFF)
add_custom_target(fuzzers)
add_dependencies(fuzzers product)
foreach(family binary json pickle pipeline reader spark text)
  add_executable(fuzz_${family} fuzzer.cpp)
  target_compile_definitions(fuzz_${family} PRIVATE FUZZ_FAMILY=${family}_targets)
  target_link_libraries(fuzz_${family} PRIVATE fuzz_targets -fsanitize=fuzzer)
  set_target_properties(fuzz_${family} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_dependencies(fuzzers fuzz_${family})
endforeach()
