cmake_minimum_required(VERSION 3.22)
project(Analyzer VERSION 0.1.0 LANGUAGES C CXX)

option(ANALYZER_WERROR "Treat compiler warnings as errors" $ENV{ANALYZER_WERROR})
option(ANALYZER_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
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
if(ANALYZER_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt 9 CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

# The program finds its plugins by this path from the folder above its own.
set(ANALYZER_PLUGIN_SUBDIR lib/analyzer/plugins)

# The program and its plugins, without the tests.
add_custom_target(product)

add_subdirectory(core)
add_subdirectory(sdk)
add_subdirectory(plugins)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
