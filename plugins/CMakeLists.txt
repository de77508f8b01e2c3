set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${ANALYZER_PLUGIN_SUBDIR})
add_compile_definitions(ANALYZER_VERSION="${PROJECT_VERSION}")

add_subdirectory(bigslice)
add_subdirectory(toil)
