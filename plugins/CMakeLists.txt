set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${ANALYZER_PLUGIN_SUBDIR})
add_compile_definitions(ANALYZER_VERSION="${PROJECT_VERSION}")

foreach(plugin bigslice ducc hccl spark toil)
  add_subdirectory(${plugin})
  add_dependencies(product ${plugin})
endforeach()
