# This file also serves other projects, so it finds its own dependencies and sets nothing global.
add_library(analyzer_abi INTERFACE)
cmake_path(SET abi_headers NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../core/abi/include)
target_include_directories(analyzer_abi INTERFACE $<BUILD_INTERFACE:${abi_headers}>)

add_library(analyzer_sdk INTERFACE)
target_include_directories(analyzer_sdk INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(analyzer_sdk INTERFACE analyzer_abi -pthread)
target_compile_features(analyzer_sdk INTERFACE cxx_std_20)

add_library(Analyzer::abi ALIAS analyzer_abi)
add_library(Analyzer::sdk ALIAS analyzer_sdk)

# A helper is a static library that stays private to each plugin. Another project builds it only if
# it links it.
function(add_sdk_helper name)
  list(TRANSFORM ARGN PREPEND ${name}/)
  add_library(analyzer_${name} STATIC ${ARGN})
  add_library(Analyzer::${name} ALIAS analyzer_${name})
  target_include_directories(analyzer_${name} PUBLIC
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${name}/include>)
  target_include_directories(analyzer_${name} PRIVATE .)
  target_link_libraries(analyzer_${name} PUBLIC analyzer_sdk)
  set_target_properties(analyzer_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                        EXCLUDE_FROM_ALL $<NOT:$<BOOL:${ANALYZER_BUILD_HOST}>>)
endfunction()

# Boost.JSON is compiled in, since distributions' static builds of it cannot go into a plugin.
find_package(Boost 1.81 CONFIG QUIET)
if(Boost_FOUND)
  add_sdk_helper(json blocks.cpp boost_json.cpp lines.cpp node.cpp parser.cpp python_text.cpp
                 reader.cpp scan.cpp shapes.cpp splitter.cpp value.cpp)
  # Linking Boost::headers would make a plugin that is built against the build folder need it too.
  target_include_directories(analyzer_json SYSTEM PRIVATE
                             $<TARGET_PROPERTY:Boost::headers,INTERFACE_INCLUDE_DIRECTORIES>)
  add_sdk_helper(trace reader.cpp)
  target_link_libraries(analyzer_trace PUBLIC analyzer_json)
else()
  message(STATUS "There is no Analyzer::json or Analyzer::trace without Boost 1.81 or later")
endif()

find_package(date CONFIG QUIET)
if(Boost_FOUND AND date_FOUND)
  add_sdk_helper(table cutter.cpp dates.cpp heading.cpp numbers.cpp reader.cpp units.cpp)
  target_include_directories(analyzer_table SYSTEM PRIVATE
                             $<TARGET_PROPERTY:Boost::headers,INTERFACE_INCLUDE_DIRECTORIES>
                             $<TARGET_PROPERTY:date::date,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  message(STATUS "There is no Analyzer::table without Boost 1.81 and Howard Hinnant's date")
endif()

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(utf8proc QUIET libutf8proc)
endif()
if(utf8proc_FOUND)
  add_sdk_helper(unicode unicode.cpp)
  target_include_directories(analyzer_unicode PRIVATE ${utf8proc_INCLUDE_DIRS})
  target_link_libraries(analyzer_unicode PRIVATE "$<BUILD_INTERFACE:${utf8proc_LINK_LIBRARIES}>"
                        $<INSTALL_INTERFACE:utf8proc>)
else()
  message(STATUS "There is no Analyzer::unicode without utf8proc")
endif()

include(cmake/AnalyzerPlugin.cmake)
