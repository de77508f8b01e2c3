set(ANALYZER_PLUGIN_SUBDIR lib/analyzer/plugins CACHE INTERNAL
    "Where the program looks for plugins, from the folder above its own")

# analyzer_add_plugin(NAME SOURCE...) builds NAME.so as the target NAME. It exports one symbol, so
# that plugins cannot disturb each other, and has none undefined.
function(analyzer_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE Analyzer::sdk)
  set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_link_options(${name} PRIVATE LINKER:--no-undefined
                      "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map")
endfunction()
