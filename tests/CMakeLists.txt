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

# `helper` is a library that is not a plugin. `needy` links to it but cannot find it at run time.
# `leaky` exports more symbols than a plugin should.
add_library(helper SHARED test_plugins/helper.c)
set_target_properties(helper PROPERTIES LIBRARY_OUTPUT_DIRECTORY plugins/helper)
add_test_plugin(needy plain.c)
target_link_libraries(needy PRIVATE -Wl,--no-as-needed helper)
set_target_properties(needy PROPERTIES SKIP_BUILD_RPATH ON)
add_library(leaky MODULE test_plugins/plain.c test_plugins/helper.c)
target_link_libraries(leaky PRIVATE Analyzer::abi)
target_compile_definitions(leaky PRIVATE PLUGIN_NAME="leaky")
set_target_properties(leaky PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY plugins/leaky)

# The slow tests build these examples as a vendor would. They are also built here, so that the
# project's warnings and linter cover them.
analyzer_add_plugin(example_c ../sdk/examples/c/joblog.c)
analyzer_add_plugin(example_template ../sdk/template/plugin.cpp)

add_subdirectory(compatibility)
add_subdirectory(fuzz)

# The presets join these files into larger units, because the headers take longer to compile than
# the tests. Any two files may meet in one unit, so each keeps its code in a namespace of its own.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(analyzer_tests support/main.cpp support/scratch.cpp ${test_sources})
target_include_directories(analyzer_tests PRIVATE . ../sdk)
target_link_libraries(analyzer_tests PRIVATE fuzz_targets
                      Analyzer::json Analyzer::table Analyzer::unicode Boost::unit_test_framework)
# Before glibc 2.34, forkpty() is in a library of its own.
target_link_libraries(analyzer_tests PRIVATE util)
target_compile_definitions(analyzer_tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           BUILD_DIR="${PROJECT_BINARY_DIR}")
# Optimising the tests would only slow their build.
target_compile_options(analyzer_tests PRIVATE -O0)
# GCC treats a file that a unity build includes as a header, and warns of its private fixtures.
target_compile_options(analyzer_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
target_precompile_headers(analyzer_tests PRIVATE support/scratch.hpp)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            SKIP_UNITY_BUILD_INCLUSION ON)

# Each time that ctest starts, it asks the executable for its suites.
configure_file(support/add_suites.cmake.in add_suites.cmake @ONLY)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/add_suites.cmake)

# Each file in cases/ is one test. cases/README.md describes them.
file(GLOB_RECURSE case_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cases/*.case)
foreach(file ${case_files})
  cmake_path(REMOVE_EXTENSION file OUTPUT_VARIABLE name)
  add_test(NAME ${name} COMMAND python3 cases/run.py --build ${PROJECT_BINARY_DIR} ${file}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

# A test with the label `long` is too long for the quick tests. Unlike a `slow` one, it needs nothing
# but the build, so it runs under the sanitizers too.
set_tests_properties(cases/compare_why cases/plugins/spark_plans cases/saved_slices
                     PROPERTIES LABELS long)

add_test(NAME watch COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/watch/watch_test.py)
set_tests_properties(watch PROPERTIES ENVIRONMENT ANALYZER=${PROJECT_BINARY_DIR}/bin/analyzer)

# Each page of the manual is one test, which runs its commands. A page that builds or checks a
# plugin is slow.
set(manual python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/manual)
file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ../docs/*.md)
foreach(page README.md ${pages})
  add_test(NAME manual/${page} COMMAND ${manual}/run_commands.py --build ${PROJECT_BINARY_DIR} ${page}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
set_tests_properties(manual/docs/write-a-plugin.md manual/docs/reference/cpp-plugin.md
                     manual/docs/reference/commands.md
                     manual/docs/reference/plugins.md manual/docs/reference/json-reader.md
                     PROPERTIES LABELS slow)
add_test(NAME manual/reference COMMAND ${manual}/reference.py --build ${PROJECT_BINARY_DIR})
add_test(NAME manual/form COMMAND ${manual}/form.py)

add_test(NAME python_package COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/python/package_test.py)
set_tests_properties(python_package PROPERTIES
                     ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/lib/python3/dist-packages)

# These tests drive the HTML page in each browser.
file(GLOB page_tests CONFIGURE_DEPENDS page/*.test.js)
foreach(browser chromium firefox-esr)
  foreach(file ${page_tests})
    cmake_path(GET file STEM name)
    add_test(NAME page/${browser}/${name} COMMAND node ${file})
    set_tests_properties(page/${browser}/${name} PROPERTIES LABELS slow
                         ENVIRONMENT "ANALYZER_BUILD=${PROJECT_BINARY_DIR};PAGE_BROWSER=${browser}")
  endforeach()
endforeach()

foreach(plugin ${shipped_plugins})
  add_test(NAME check_${plugin} COMMAND analyzer plugins check --strict ${plugin})
  set_tests_properties(check_${plugin} PROPERTIES LABELS slow
                       PASS_REGULAR_EXPRESSION " 0 failed, 0 skipped")
endforeach()

# The conformance corpus holds other projects' files, so it is no part of this repository.
set(plugins_with_corpus ${shipped_plugins})
list(REMOVE_ITEM plugins_with_corpus parallel)
foreach(plugin ${plugins_with_corpus})
  add_test(NAME corpus_${plugin}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/corpus.sh $<TARGET_FILE:analyzer> ${plugin})
  set_tests_properties(corpus_${plugin} PROPERTIES SKIP_RETURN_CODE 77 LABELS slow)
endforeach()
