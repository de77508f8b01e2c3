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
  # A plugin shares the program's C++ library, and the portable packages carry that of GCC 16 or
  # later. A plugin from a newer compiler may need more, so it brings its own.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 17
     AND NOT ANALYZER_BUILD_HOST)
    target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endfunction()
