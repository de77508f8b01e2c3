cmake_minimum_required(VERSION 3.22)
project(Analyzer VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Shows where the time of a distributed job went")

# Within another project, as through FetchContent, there is only the SDK unless it asks for more.
option(ANALYZER_BUILD_HOST "Build the program and its plugins" ${PROJECT_IS_TOP_LEVEL})
if(NOT ANALYZER_BUILD_HOST)
  add_subdirectory(sdk)
  return()
endif()

if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  message(FATAL_ERROR "analyzer runs only on Linux. macOS and Windows are not supported.")
endif()

option(ANALYZER_WERROR "Treat compiler warnings as errors" $ENV{ANALYZER_WERROR})
# One unit for each target is the quickest way to build everything once, but slow to edit in.
if(DEFINED ENV{ANALYZER_UNITY_BATCH})
  set(CMAKE_UNITY_BUILD_BATCH_SIZE $ENV{ANALYZER_UNITY_BATCH} CACHE STRING "Sources in a unit")
endif()
option(ANALYZER_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ANALYZER_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(ANALYZER_FUZZ "With Clang and ANALYZER_SANITIZE: build for libFuzzer" OFF)
option(ANALYZER_PORTABLE "With conda-forge's toolchain: build for the portable packages" OFF)
option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A fused multiply-add rounds once where the original tools round twice.
add_compile_options(-ffp-contract=off)
# Designated initialisers leave members out on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # It warns of ordinary std::string code: GCC bug 105329.
  add_compile_options(-Wno-restrict)
endif()
if(ANALYZER_WERROR)
  add_compile_options(-Werror)
endif()
if(ANALYZER_PORTABLE)
  # Each plugin has a copy of Boost.JSON, most of which it never calls.
  add_compile_options(-ffunction-sections -fdata-sections)
  add_link_options(LINKER:--gc-sections)
endif()
if(ANALYZER_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
  # Checking every pointer takes a third of the build, and a null one faults anyway.
  add_compile_options(-fno-sanitize=null,alignment,vptr)
endif()
if(ANALYZER_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()
if(ANALYZER_FUZZ)
  # Following comparisons and calls slows every run; the mutator knows the words instead.
  add_compile_options(-fsanitize=fuzzer-no-link
                      -fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth)
  # UBSAN_OPTIONS=halt_on_error=0 then lists all faults in one run.
  add_compile_options(-fsanitize-recover=undefined,float-cast-overflow)
  # Clang puts the sanitizers into the program alone, where a plugin then finds them.
  link_libraries(-Wl,-z,undefs)
endif()

find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt 9 CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
find_package(date CONFIG REQUIRED)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3>=3.38)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
# Its file asks for an older standard of C++ than ours.
set_property(TARGET PkgConfig::re2 PROPERTY INTERFACE_COMPILE_OPTIONS)

# The program finds these from the folder above its own, so the tree can be moved. The build
# folder has the same layout.
set(ANALYZER_DATA_SUBDIR share/analyzer)
# For a library directly in lib/analyzer, CPack would make the package run ldconfig.
set(ANALYZER_READER_SUBDIR lib/analyzer/readers)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# add_data(SOURCE NAME) installs a folder as NAME among the program's data.
function(add_data source name)
  set(link ${Analyzer_BINARY_DIR}/${ANALYZER_DATA_SUBDIR}/${name})
  cmake_path(GET link PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${source} ${link} SYMBOLIC)
  install(DIRECTORY ${source}/ DESTINATION ${ANALYZER_DATA_SUBDIR}/${name}
          PATTERN build EXCLUDE PATTERN target EXCLUDE)
endfunction()

# The program and its plugins, without the tests.
add_custom_target(product)

enable_testing()
add_subdirectory(sdk)
add_subdirectory(core)
add_subdirectory(plugins)
add_subdirectory(sdk/python)
include(sdk/cmake/Packaging.cmake)

if(ANALYZER_SANITIZE)
  # These read raw bytes, so they keep the checks of pointers.
  set_property(TARGET analyzer_base analyzer_input analyzer_json analyzer_table APPEND
               PROPERTY COMPILE_OPTIONS -fsanitize=null,alignment)
endif()

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
