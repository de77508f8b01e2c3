# The plugin of version 1, against the headers in this folder and nothing else of the project.
function(add_v1_plugin name headers)
  add_library(${name} MODULE v1/plugin.c)
  target_include_directories(${name} PRIVATE ${headers})
  target_compile_definitions(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "" OUTPUT_NAME v1
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/plugins/${name})
endfunction()

# Today's headers as a later version might have them: each struct that states its size is longer.
set(current ${PROJECT_SOURCE_DIR}/core/abi/include)
set(grown ${CMAKE_CURRENT_BINARY_DIR}/grown)
file(GLOB headers RELATIVE ${current} ${current}/analyzer/abi/*.h)
foreach(header ${headers})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${current}/${header})
  file(READ ${current}/${header} text)
  string(REGEX REPLACE "({\n  size_t size;[^}]*)}" "\\1  int64_t later[3];\n}" text "${text}")
  file(CONFIGURE OUTPUT ${grown}/${header} CONTENT "${text}" @ONLY)
endforeach()

add_v1_plugin(v1_frozen v1/include)
add_v1_plugin(v1_current ${current})
add_v1_plugin(v1_grown ${grown} GROWN)
