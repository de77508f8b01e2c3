find_package(BZip2 REQUIRED)
find_package(SQLite3 3.38 REQUIRED)
pkg_check_modules(unpackers REQUIRED IMPORTED_TARGET libarchive libisal liblz4 liblzf liblzma
                  libzstd snappy)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
# Its file asks for an older standard of C++ than ours.
set_property(TARGET PkgConfig::re2 PROPERTY INTERFACE_COMPILE_OPTIONS)

set(folders base model input reports diagnosis compare store plugin worker engine fleet render check)
foreach(folder ${folders})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(analyzer_${folder} STATIC ${sources})
  target_include_directories(analyzer_${folder} PUBLIC .)
  # Until the engine is separated from the workers, the folders still depend on each other.
  list(TRANSFORM folders PREPEND analyzer_ OUTPUT_VARIABLE others)
  list(REMOVE_ITEM others analyzer_${folder})
  target_link_libraries(analyzer_${folder} PUBLIC ${others} fmt::fmt Threads::Threads Boost::headers
                        Analyzer::json PkgConfig::re2 PkgConfig::utf8proc BZip2::BZip2
                        PkgConfig::unpackers PkgConfig::xxhash SQLite::SQLite3 ${CMAKE_DL_LIBS})
  target_compile_definitions(analyzer_${folder} PRIVATE BOOST_DLL_USE_STD_FS
                             ANALYZER_PLUGIN_SUBDIR="${ANALYZER_PLUGIN_SUBDIR}"
                             ANALYZER_DATA_SUBDIR="${ANALYZER_DATA_SUBDIR}")
  set_target_properties(analyzer_${folder} PROPERTIES LINK_INTERFACE_MULTIPLICITY 4)
endforeach()

# The page's script and style become one small file each, which assets.cpp takes in.
find_program(ESBUILD esbuild REQUIRED)
file(GLOB page_sources CONFIGURE_DEPENDS render/html/page/*.ts render/html/page/*.css)
set(page_folder ${CMAKE_CURRENT_BINARY_DIR}/page)
add_custom_command(OUTPUT ${page_folder}/main.js ${page_folder}/style.css
                   COMMAND ${ESBUILD} main.ts style.css --bundle --minify --target=es2022
                           --log-level=warning --outdir=${page_folder}
                   DEPENDS ${page_sources}
                   WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/render/html/page VERBATIM)
set_source_files_properties(render/html/assets.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            OBJECT_DEPENDS "${page_folder}/main.js;${page_folder}/style.css"
                            COMPILE_DEFINITIONS PAGE_FOLDER="${page_folder}")

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(analyzer ${sources})
target_link_libraries(analyzer PRIVATE analyzer_check Boost::program_options)
target_compile_definitions(analyzer PRIVATE ANALYZER_VERSION="${PROJECT_VERSION}")
set_target_properties(analyzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(product analyzer)

install(TARGETS analyzer EXPORT Analyzer DESTINATION bin)
configure_file(cli/analyzer.1.in analyzer.1 @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/analyzer.1 DESTINATION share/man/man1)
install(FILES cli/shell/analyzer.bash DESTINATION share/bash-completion/completions RENAME analyzer)
# Debian's zsh looks in the second under /usr, and any zsh in the first under /usr/local.
install(FILES cli/shell/_analyzer DESTINATION share/zsh/site-functions)
install(FILES cli/shell/_analyzer DESTINATION share/zsh/vendor-completions)
