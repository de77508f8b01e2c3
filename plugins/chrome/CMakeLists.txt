cmake_minimum_required(VERSION 3.22)
project(chrome VERSION 0.1.0 LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(Analyzer REQUIRED)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
endif()

analyzer_add_plugin(chrome model.cpp plugin.cpp trace.cpp)
target_link_libraries(chrome PRIVATE Analyzer::trace)
target_compile_definitions(chrome PRIVATE CHROME_VERSION="${PROJECT_VERSION}")
