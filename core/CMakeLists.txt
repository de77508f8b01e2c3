find_package(BZip2 REQUIRED)
find_package(Snappy CONFIG REQUIRED)
pkg_check_modules(unpackers REQUIRED IMPORTED_TARGET libisal liblz4 liblzf liblzma libzstd)
pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive)
if(ANALYZER_PORTABLE)
  # The static library gives only the readers of tar and zip. The shared one would bring libxml2 and
  # ICU, which are larger than all the rest of the package.
  set_property(TARGET PkgConfig::archive PROPERTY INTERFACE_LINK_LIBRARIES
               ${archive_LIBDIR}/libarchive.a -L${archive_LIBDIR} crypto iconv z)
  target_compile_definitions(PkgConfig::archive INTERFACE ANALYZER_PORTABLE)
  target_link_options(PkgConfig::archive INTERFACE LINKER:--wrap=nl_langinfo)
endif()
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# The presets use unity builds, since the system headers would otherwise take most of the build
# time. A unit holds eight files of a target, or all of them for the sanitizers and for lint. So two
# files of one target cannot use the same private name, and clang-tidy's checks for an unused
# `using`, an unused alias or a redundant #if see few files.

# Each folder is a library. It may include the folders that it USES, and the folders that those may
# include. A test lists every include that breaks this rule.
function(add_core_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(analyzer_${folder} STATIC ${sources})
  target_include_directories(analyzer_${folder} PUBLIC .)
  target_link_libraries(analyzer_${folder} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  set(allowed ${folder})
  foreach(used ${arg_USES})
    target_link_libraries(analyzer_${folder} PUBLIC analyzer_${used})
    get_target_property(inherited analyzer_${used} ALLOWED_FOLDERS)
    list(APPEND allowed ${inherited})
  endforeach()
  set_property(TARGET analyzer_${folder} PROPERTY ALLOWED_FOLDERS ${allowed})
  list(JOIN allowed | pattern)
  add_test(NAME layers_${folder} COMMAND grep -rnP "#include \"(?!(${pattern})/)" ${folder}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(layers_${folder} PROPERTIES PASS_REGULAR_EXPRESSION "^$")
endfunction()

add_compile_definitions(BOOST_DLL_USE_STD_FS)
add_core_library(base PUBLIC Analyzer::sdk Boost::headers fmt::fmt Threads::Threads
                 PRIVATE PkgConfig::re2 PkgConfig::utf8proc)
add_core_library(model USES base PRIVATE Analyzer::json PkgConfig::re2)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  # GCC 12 wrongly warns of the code with which fmt 12 writes an exponent.
  target_compile_options(analyzer_model PRIVATE -Wno-array-bounds)
endif()
add_core_library(input USES base PRIVATE PkgConfig::archive BZip2::BZip2 PkgConfig::unpackers
                 Snappy::snappy PkgConfig::xxhash)
add_core_library(reports USES model PRIVATE PkgConfig::re2)
add_core_library(diagnosis USES reports)
add_core_library(tuning USES diagnosis)
add_core_library(compare USES model PRIVATE PkgConfig::re2)
add_core_library(store USES model input PRIVATE Analyzer::json PkgConfig::re2 PkgConfig::sqlite)
add_core_library(plugin USES model input PRIVATE ${CMAKE_DL_LIBS})
add_core_library(draft USES store PRIVATE Analyzer::json Analyzer::table PkgConfig::sqlite)
add_core_library(worker USES base)
add_core_library(engine USES tuning compare store plugin draft worker PRIVATE Analyzer::json)
add_core_library(fleet USES engine PRIVATE Analyzer::json PkgConfig::xxhash)
add_core_library(render USES store)
add_core_library(check USES engine)
target_compile_definitions(analyzer_plugin PRIVATE ANALYZER_DATA_SUBDIR="${ANALYZER_DATA_SUBDIR}"
                           ANALYZER_READER_SUBDIR="${ANALYZER_READER_SUBDIR}"
                           ANALYZER_PLUGIN_SUBDIR="${ANALYZER_PLUGIN_SUBDIR}")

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

# `analyzer help skew` shows a section of this page.
set(findings_page ${PROJECT_SOURCE_DIR}/docs/findings.md)
set_source_files_properties(cli/help/findings.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            OBJECT_DEPENDS ${findings_page}
                            COMPILE_DEFINITIONS FINDINGS_PAGE="${findings_page}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(analyzer ${sources})
target_link_libraries(analyzer PRIVATE analyzer_check analyzer_fleet analyzer_render Boost::program_options)
target_compile_definitions(analyzer PRIVATE ANALYZER_VERSION="${PROJECT_VERSION}")
set_target_properties(analyzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(product analyzer)

install(TARGETS analyzer EXPORT Analyzer DESTINATION bin)
add_custom_command(TARGET analyzer POST_BUILD COMMAND analyzer __manual man > analyzer.1
                   BYPRODUCTS analyzer.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/analyzer.1 DESTINATION share/man/man1)
install(FILES cli/shell/analyzer.bash DESTINATION share/bash-completion/completions RENAME analyzer)
# Debian's zsh looks in the second under /usr, and any zsh in the first under /usr/local.
install(FILES cli/shell/_analyzer DESTINATION share/zsh/site-functions)
install(FILES cli/shell/_analyzer DESTINATION share/zsh/vendor-completions)
