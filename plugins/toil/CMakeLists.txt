analyzer_add_plugin(toil advice.cpp classic.cpp labels.cpp model.cpp options.cpp pickle.cpp
                    plugin.cpp python.cpp raw.cpp reports.cpp saved.cpp stats_file.cpp store.cpp
                    summary.cpp)
target_link_libraries(toil PRIVATE Analyzer::json Analyzer::unicode fmt::fmt)
