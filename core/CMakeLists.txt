# Each folder is a library that exposes only its own headers, so an include that goes against the
# dependencies below does not compile.
function(add_core_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  list(TRANSFORM arg_SOURCES PREPEND ${folder}/)
  add_library(analyzer_${folder} STATIC ${arg_SOURCES})
  target_include_directories(analyzer_${folder} PUBLIC ${folder})
  target_link_libraries(analyzer_${folder} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

find_package(BZip2 REQUIRED)
find_package(SQLite3 3.38 REQUIRED)
pkg_check_modules(unpackers REQUIRED IMPORTED_TARGET libarchive libisal liblz4 liblzf liblzma
                  libzstd snappy)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
# Its file asks for an older standard of C++ than ours.
set_property(TARGET PkgConfig::re2 PROPERTY INTERFACE_COMPILE_OPTIONS)

add_core_library(base
  SOURCES amounts.cpp figures.cpp file_descriptor.cpp input_limits.cpp interrupt.cpp parallel.cpp
          plain_vector.cpp secret_names.cpp secret_values.cpp secrets.cpp spool.cpp unicode.cpp
          words.cpp
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE PkgConfig::re2 PkgConfig::utf8proc)

add_core_library(model
  SOURCES events.cpp exact.cpp finding.cpp masking.cpp names.cpp run.cpp table.cpp table_order.cpp
  PUBLIC analyzer_base
  PRIVATE Analyzer::json Boost::headers)

add_core_library(input
  SOURCES archive_entry.cpp archive_reader.cpp bounds.cpp codecs.cpp content.cpp disk_entry.cpp
          jvm_codecs.cpp member_store.cpp pipe_entry.cpp served_entry.cpp source.cpp tree.cpp
  PUBLIC analyzer_base
  PRIVATE Analyzer::sdk BZip2::BZip2 PkgConfig::unpackers PkgConfig::xxhash)

add_core_library(analysis
  SOURCES breakdown.cpp common_reports.cpp compare.cpp critical_path.cpp event_reports.cpp
          failures.cpp groups.cpp impossible_times.cpp
          matching.cpp metrics.cpp operators.cpp overview.cpp parts.cpp
          price.cpp reasons.cpp resources.cpp run_analysis.cpp scaling.cpp stable_keys.cpp
          statistics.cpp timeline.cpp findings/cohort.cpp findings/diagnosis.cpp findings/failed_work.cpp
          findings/gc.cpp findings/idle.cpp findings/imbalance.cpp findings/late_arrival.cpp
          findings/overprovisioned.cpp findings/repeated_work.cpp findings/row_explosion.cpp
          findings/skew.cpp findings/slow_link.cpp findings/slow_resource.cpp
          findings/small_files.cpp findings/spill.cpp findings/subject.cpp findings/tiny_tasks.cpp
          slice/condition.cpp slice/field.cpp slice/filter.cpp slice/regroup.cpp slice/slice.cpp
          slice/syntax.cpp fleet/hosts.cpp fleet/jobs.cpp fleet/levels.cpp fleet/merge.cpp
          fleet/slowdown.cpp fleet/summary.cpp fleet/trends.cpp fleet/waste.cpp
  PUBLIC analyzer_model
  PRIVATE Analyzer::sdk Boost::headers PkgConfig::re2 PkgConfig::xxhash)

add_core_library(sql
  SOURCES database.cpp load_database.cpp percentiles.cpp query.cpp query_names.cpp save_database.cpp
          schema.cpp
  PUBLIC analyzer_model
  PRIVATE analyzer_analysis Analyzer::sdk PkgConfig::re2 SQLite::SQLite3)

add_core_library(host
  SOURCES call.cpp catalog.cpp culprit.cpp event_api.cpp finding_api.cpp input_api.cpp json_files.cpp
          library.cpp look.cpp looker.cpp pipeline.cpp plugin_api.cpp plugin_code.cpp prober.cpp
          report_api.cpp run_builder.cpp run_result.cpp saved_json.cpp saved_result.cpp scanner.cpp
          search_path.cpp service.cpp summaries.cpp warnings.cpp watchdog.cpp wire.cpp worker.cpp
          worker_pool.cpp
  PUBLIC analyzer_analysis analyzer_input Boost::headers
  PRIVATE analyzer_sql Analyzer::abi Analyzer::json ${CMAKE_DL_LIBS})
target_compile_definitions(analyzer_host PRIVATE BOOST_DLL_USE_STD_FS
                           ANALYZER_PLUGIN_SUBDIR="${ANALYZER_PLUGIN_SUBDIR}"
                           ANALYZER_DATA_SUBDIR="${ANALYZER_DATA_SUBDIR}")

add_core_library(fleet
  SOURCES cache.cpp crew.cpp find.cpp lines.cpp map.cpp stamps.cpp
  PUBLIC analyzer_host
  PRIVATE Analyzer::abi Analyzer::json PkgConfig::xxhash)

add_core_library(check
  SOURCES conformance.cpp damage_checks.cpp library_checks.cpp output_checks.cpp probe_checks.cpp
          work_folder.cpp
  PUBLIC analyzer_host)
target_compile_definitions(analyzer_check PRIVATE BOOST_DLL_USE_STD_FS)

add_core_library(render
  SOURCES classic.cpp comparison.cpp delimited.cpp findings_text.cpp fleet_text.cpp formats.cpp
          human.cpp json_format.cpp markdown.cpp output.cpp rows.cpp screen.cpp sqlite_format.cpp
          summary.cpp text.cpp text_table.cpp trace.cpp tracks.cpp html/aggregates.cpp
          html/assets.cpp html/fleet.cpp html/marks.cpp html/page.cpp html/page_json.cpp
          html/ranking.cpp html/selections.cpp
  PUBLIC analyzer_model
  PRIVATE analyzer_sql Analyzer::json)

# The page's script and style become one small file each, which assets.cpp takes in.
find_program(ESBUILD esbuild REQUIRED)
file(GLOB page_sources CONFIGURE_DEPENDS render/page/*.ts render/page/*.css)
set(page_folder ${CMAKE_CURRENT_BINARY_DIR}/page)
add_custom_command(OUTPUT ${page_folder}/main.js ${page_folder}/style.css
                   COMMAND ${ESBUILD} main.ts style.css --bundle --minify --target=es2022
                           --log-level=warning --outdir=${page_folder}
                   DEPENDS ${page_sources}
                   WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/render/page VERBATIM)
set_source_files_properties(render/html/assets.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            OBJECT_DEPENDS "${page_folder}/main.js;${page_folder}/style.css"
                            COMPILE_DEFINITIONS PAGE_FOLDER="${page_folder}")

add_executable(analyzer cli/analyse_command.cpp cli/check_command.cpp cli/command_line.cpp
               cli/commands.cpp cli/compare_command.cpp cli/complaints.cpp cli/completion.cpp
               cli/context.cpp cli/delivery.cpp cli/earlier_tables.cpp cli/fleet_command.cpp
               cli/gate.cpp cli/help.cpp cli/inputs.cpp
               cli/list_commands.cpp cli/main.cpp cli/new_command.cpp cli/options.cpp
               cli/overwriting.cpp cli/quantities.cpp cli/query_command.cpp cli/terminal.cpp)
target_link_libraries(analyzer PRIVATE analyzer_check analyzer_fleet analyzer_render analyzer_sql
                      Analyzer::sdk Boost::program_options)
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
