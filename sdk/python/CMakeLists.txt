# The Python code finds the program from its own place, so a link in the build folder would not do.
function(add_python_folder folder destination)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*.py ${folder}/*.java ${folder}/py.typed)
  foreach(file ${files})
    cmake_path(GET file FILENAME name)
    configure_file(${file} ${Analyzer_BINARY_DIR}/${destination}/${name} COPYONLY)
  endforeach()
  install(FILES ${files} DESTINATION ${destination})
endfunction()

# Under /usr, this is where Debian's Python looks.
add_python_folder(analyzer lib/python3/dist-packages/analyzer)
add_python_folder(cluster ${ANALYZER_DATA_SUBDIR}/cluster)
