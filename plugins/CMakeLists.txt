set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${ANALYZER_PLUGIN_SUBDIR})
add_compile_definitions(ANALYZER_VERSION="${PROJECT_VERSION}")
include_directories(.)

# Builds every source file under the current folder into a plugin, and links the given libraries.
function(add_shipped_plugin name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  analyzer_add_plugin(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

add_subdirectory(mapping)
add_dependencies(product mapping)

# Each other folder here is one plugin, and has a sample input. It has either NAME.toml or sources.
file(GLOB samples CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */sample)
list(TRANSFORM samples REPLACE /.* "" OUTPUT_VARIABLE shipped_plugins)
set(shipped_plugins ${shipped_plugins} PARENT_SCOPE)
foreach(plugin ${shipped_plugins})
  set(mapping ${CMAKE_CURRENT_SOURCE_DIR}/${plugin}/${plugin}.toml)
  if(EXISTS ${mapping})
    configure_file(${mapping} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${plugin}.toml COPYONLY
                   NO_SOURCE_PERMISSIONS)
    install(FILES ${mapping} DESTINATION ${ANALYZER_PLUGIN_SUBDIR})
  else()
    add_subdirectory(${plugin})
    add_dependencies(product ${plugin})
    install(TARGETS ${plugin} DESTINATION ${ANALYZER_PLUGIN_SUBDIR})
  endif()
  add_data(${CMAKE_CURRENT_SOURCE_DIR}/${plugin}/sample samples/${plugin})
endforeach()

# The chrome plugin also builds on its own, and is installed as the SDK's full example.
install(DIRECTORY chrome DESTINATION ${ANALYZER_DATA_SUBDIR}/examples PATTERN build EXCLUDE)
