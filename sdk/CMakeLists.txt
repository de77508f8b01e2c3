add_library(analyzer_sdk INTERFACE)
add_library(Analyzer::sdk ALIAS analyzer_sdk)
target_include_directories(analyzer_sdk INTERFACE include)
target_link_libraries(analyzer_sdk INTERFACE Analyzer::abi)
target_compile_features(analyzer_sdk INTERFACE cxx_std_20)

# Boost.JSON is compiled in, since distributions' static builds of it cannot go into a plugin.
add_library(analyzer_json STATIC json/boost_json.cpp json/node.cpp json/python_text.cpp
            json/reader.cpp json/value.cpp)
add_library(Analyzer::json ALIAS analyzer_json)
target_include_directories(analyzer_json PUBLIC json/include)
target_link_libraries(analyzer_json PUBLIC Analyzer::sdk Boost::headers)

add_library(analyzer_unicode STATIC unicode/unicode.cpp)
add_library(Analyzer::unicode ALIAS analyzer_unicode)
target_include_directories(analyzer_unicode PUBLIC unicode/include)
target_link_libraries(analyzer_unicode PRIVATE PkgConfig::utf8proc)

set_target_properties(analyzer_json analyzer_unicode PROPERTIES POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

include(cmake/AnalyzerPlugin.cmake)
