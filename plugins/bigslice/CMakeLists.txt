analyzer_add_plugin(bigslice advice.cpp classic.cpp event_reader.cpp model.cpp plugin.cpp
                    reports.cpp session.cpp trace.cpp)
target_link_libraries(bigslice PRIVATE Analyzer::json Analyzer::unicode Boost::headers fmt::fmt)
