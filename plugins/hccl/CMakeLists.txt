analyzer_add_plugin(hccl advice.cpp captures.cpp communication_file.cpp layout.cpp
                    matrix_merge.cpp merged_form.cpp model.cpp output.cpp plugin.cpp profile.cpp
                    rank_folder.cpp rank_form.cpp rank_sets.cpp records.cpp roles.cpp
                    selection.cpp step_times.cpp tables.cpp totals.cpp)
target_link_libraries(hccl PRIVATE Analyzer::json Analyzer::unicode Boost::headers fmt::fmt)
