# The installed SDK and manual, and the .deb that CPack makes of the whole tree.
include(CMakePackageConfigHelpers)

foreach(library abi sdk json table trace unicode)
  set_target_properties(analyzer_${library} PROPERTIES EXPORT_NAME ${library})
  install(TARGETS analyzer_${library} EXPORT Analyzer ARCHIVE DESTINATION lib
          INCLUDES DESTINATION include)
endforeach()
install(DIRECTORY core/abi/include/ sdk/include/ sdk/json/include/ sdk/table/include/
        sdk/trace/include/ sdk/unicode/include/ DESTINATION include)
add_data(${PROJECT_SOURCE_DIR}/sdk/template template)
add_data(${PROJECT_SOURCE_DIR}/sdk/examples examples)

# The build folder gets the CMake package too, so it can serve as a prefix.
set(package lib/cmake/Analyzer)
foreach(file AnalyzerConfig.cmake AnalyzerPlugin.cmake plugin.map)
  configure_file(sdk/cmake/${file} ${package}/${file} COPYONLY)
  install(FILES sdk/cmake/${file} DESTINATION ${package})
endforeach()
write_basic_package_version_file(${package}/AnalyzerConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/${package}/AnalyzerConfigVersion.cmake DESTINATION ${package})
export(EXPORT Analyzer NAMESPACE Analyzer:: FILE ${package}/AnalyzerTargets.cmake)
install(EXPORT Analyzer NAMESPACE Analyzer:: FILE AnalyzerTargets.cmake DESTINATION ${package})

configure_file(sdk/cmake/analyzer.pc.in analyzer.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/analyzer.pc DESTINATION lib/pkgconfig)

# In the checkout's layout, so that the pages' links to each other hold.
install(FILES README.md CHANGELOG.md DESTINATION share/doc/analyzer)
install(DIRECTORY docs DESTINATION share/doc/analyzer)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME analyzer)
set(CPACK_PACKAGE_CONTACT "The analyzer project")
set(CPACK_PACKAGE_DESCRIPTION "Reads a job's own records through plugins, and gives the same reports
for every format. It includes the SDK for writing further plugins.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake (>= 3.22), g++, make, libutf8proc-dev")
if(PROJECT_IS_TOP_LEVEL)
  include(CPack)
endif()
