# Gives analyzer_add_plugin(), the libraries Analyzer::abi, ::sdk, ::json, ::table, ::trace and
# ::unicode, and the program Analyzer::analyzer.
include("${CMAKE_CURRENT_LIST_DIR}/AnalyzerTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AnalyzerPlugin.cmake")
