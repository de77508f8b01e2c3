# This library runs the mapping files. It is no plugin itself, so it lies outside their folder.
find_package(tomlplusplus 3.3 CONFIG REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(mapping MODULE ${sources})
target_link_libraries(mapping PRIVATE Analyzer::json Analyzer::table Boost::headers fmt::fmt
                      PkgConfig::re2 PkgConfig::sqlite tomlplusplus::tomlplusplus)
target_link_options(mapping PRIVATE LINKER:--no-undefined
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/mapping.map)
set_target_properties(mapping PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden
                      VISIBILITY_INLINES_HIDDEN ON
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${ANALYZER_READER_SUBDIR})
install(TARGETS mapping DESTINATION ${ANALYZER_READER_SUBDIR})
