# The job finds the program from its own place, so a link in the build folder would not do.
set(subdir ${ANALYZER_DATA_SUBDIR}/cluster)
foreach(module executor_jvm file_server fleet_job hadoop_files program_bundle)
  configure_file(${module}.py ${Analyzer_BINARY_DIR}/${subdir}/${module}.py COPYONLY)
  install(FILES ${module}.py DESTINATION ${subdir})
endforeach()
