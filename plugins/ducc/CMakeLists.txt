analyzer_add_plugin(ducc advice.cpp classic.cpp files.cpp gaps.cpp history.cpp java_stream.cpp
                    java_value.cpp job.cpp model.cpp options.cpp order.cpp plugin.cpp reports.cpp
                    selection.cpp summary.cpp work_item_file.cpp work_items.cpp)
target_link_libraries(ducc PRIVATE Analyzer::json Analyzer::unicode Boost::headers fmt::fmt)
