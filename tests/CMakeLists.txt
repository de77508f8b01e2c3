find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS unit_test_framework)

# Plugins for testing the host. Each has a folder of its own, so a test chooses which are found.
function(add_test_plugin name source)
  analyzer_add_plugin(${name} test_plugins/${source})
  target_include_directories(${name} PRIVATE .)
  target_compile_definitions(${name} PRIVATE PLUGIN_NAME="${name}" ${ARGN})
  set_target_properties(${name} PROPERTIES
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/plugins/${name})
endfunction()

add_test_plugin(scripted scripted.cpp)
add_test_plugin(plain plain.c)
add_test_plugin(twin plain.c)
add_test_plugin(newer plain.c NEEDED_VERSION=99)
add_test_plugin(clashing plain.c OPTION_NAME="format")
add_test_plugin(earlier plain.c OPTION_NAME="where" REPORT_NAME="parts")
add_test_plugin(faulty faulty.cpp)
add_test_plugin(drawn drawn.cpp)

# No plugin; a plugin that cannot find it; and one that exports too much.
add_library(helper SHARED test_plugins/helper.c)
set_target_properties(helper PROPERTIES LIBRARY_OUTPUT_DIRECTORY plugins/helper)
add_test_plugin(needy plain.c)
target_link_libraries(needy PRIVATE -Wl,--no-as-needed helper)
set_target_properties(needy PROPERTIES SKIP_BUILD_RPATH ON)
add_library(leaky MODULE test_plugins/plain.c test_plugins/helper.c)
target_link_libraries(leaky PRIVATE Analyzer::abi)
target_compile_definitions(leaky PRIVATE PLUGIN_NAME="leaky")
set_target_properties(leaky PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY plugins/leaky)

# Tests build these as vendors do. Here they meet the project's warnings and linter.
analyzer_add_plugin(example_c ../sdk/examples/c/joblog.c)
analyzer_add_plugin(example_template ../sdk/template/plugin.cpp)

add_subdirectory(compatibility)
add_subdirectory(fuzz)

add_executable(analyzer_tests support/main.cpp support/scratch.cpp)
set_target_properties(analyzer_tests PROPERTIES UNITY_BUILD_MODE GROUP)

# Files that a preset compiles as one unit, since the headers take longer than they do. They can have
# no private name in common, nor two fixtures for one suite.
function(add_tests unit)
  list(TRANSFORM ARGN APPEND _test.cpp)
  target_sources(analyzer_tests PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${unit})
endfunction()

add_tests(a cli/command_line cli/output compare/compare cli/diagnosis cli/jobs reports/slice engine/detection
          compatibility/compatibility install/install)
add_tests(b plugins/spark/history plugins/spark/model plugins/spark/plans plugins/spark/views
          plugins/spark/operators)
add_tests(c plugins/spark/classic plugins/toil cli/plugin_tools)
add_tests(d plugins/spark/files plugins/bigslice plugin/interface)
add_tests(e plugins/spark/advice plugins/chrome check/check plugin/faults install/vendor)
add_tests(f plugins/ducc/files plugins/ducc/history plugins/ducc/reports plugins/toil_store)
add_tests(g plugins/hccl/model plugins/hccl/tables plugins/hccl/steps sdk/json)
add_tests(h reports/common_reports base/base model/model render/render input/archive)
add_tests(i diagnosis/findings diagnosis/simulation input/content plugins/hccl/files)
add_tests(j reports/timeline diagnosis/plan_findings reports/money input/jvm_codecs
          plugins/spark/graph)
add_tests(k sdk/scan sdk/text store/query store/saved render/exports)
add_tests(l sdk/json_speed install/readme)
add_tests(m fleet/fleet fleet/steps fleet/cache fleet/merge)
add_tests(n properties/damage properties/round_trip properties/sameness engine/limits engine/mishaps)
add_tests(o verdicts/verdicts verdicts/secrets verdicts/spark_outcome verdicts/times
          verdicts/scanner worker/watchdog)

target_include_directories(analyzer_tests PRIVATE . ../sdk)
target_link_libraries(analyzer_tests PRIVATE fuzz_targets
                      Analyzer::json Analyzer::unicode Boost::unit_test_framework)
target_compile_definitions(analyzer_tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           BUILD_DIR="${PROJECT_BINARY_DIR}")
# Optimising the tests would only slow their build.
target_compile_options(analyzer_tests PRIVATE -O0)
# GCC takes a joined file for a header, in which no fixture may be private.
target_compile_options(analyzer_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
target_precompile_headers(analyzer_tests PRIVATE support/scratch.hpp)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# The slow ones compile, package, wait, or analyse hundreds of runs.
set(slow_suites check default_limits install install_from_git readme_builds simulation vendor)
foreach(suite analysis base bigslice chrome cli compare compatibility damage diagnosis ducc exports
              faults fleet_cache fleet_command fleet_merge fleet_steps hccl hccl_steps host input
              jobs limits mishaps model money plans query readme render round_trip sameness saved
              scanner sdk secrets slice spark spark_operators spark_outcome times toil verdicts
              watchdog ${slow_suites})
  add_test(NAME ${suite} COMMAND analyzer_tests --run_test=${suite})
endforeach()
set_tests_properties(${slow_suites} PROPERTIES LABELS slow)

# The page, in a browser.
foreach(suite interaction pictures)
  add_test(NAME page_${suite} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/page/${suite}.test.js)
  set_tests_properties(page_${suite} PROPERTIES LABELS slow
                       ENVIRONMENT ANALYZER_BUILD=${PROJECT_BINARY_DIR})
endforeach()

foreach(plugin ${shipped_plugins})
  add_test(NAME check_${plugin} COMMAND analyzer plugins check --strict ${plugin})
  set_tests_properties(check_${plugin} PROPERTIES LABELS slow
                       PASS_REGULAR_EXPRESSION " 0 failed, 0 skipped")
endforeach()

# The conformance corpus holds other projects' files, so it is no part of this repository.
foreach(plugin ${shipped_plugins})
  add_test(NAME corpus_${plugin}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/corpus.sh $<TARGET_FILE:analyzer> ${plugin})
  set_tests_properties(corpus_${plugin} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

# The longest start first.
set_tests_properties(corpus_spark install_from_git PROPERTIES COST 100)
