set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${ANALYZER_PLUGIN_SUBDIR})
add_compile_definitions(ANALYZER_VERSION="${PROJECT_VERSION}")

# One of the SDK's examples is a full plugin, and ships with the others.
foreach(folder bigslice ducc hccl spark toil ../sdk/examples/chrome)
  cmake_path(GET folder FILENAME plugin)
  add_subdirectory(${folder} ${plugin})
  add_dependencies(product ${plugin})
  install(TARGETS ${plugin} DESTINATION ${ANALYZER_PLUGIN_SUBDIR})
  add_data(${CMAKE_CURRENT_SOURCE_DIR}/${folder}/sample samples/${plugin})
endforeach()
