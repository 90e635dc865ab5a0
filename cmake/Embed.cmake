# Turns files, of the source tree or built, into the table that src/base/embedded.h declares.

if(CMAKE_SCRIPT_MODE_FILE)
  set(code "#include \"base/embedded.h\"\n\nconst EmbeddedFile embedded_files[] = {\n")
  foreach(path IN LISTS FILES)
    file(READ ${path} hex HEX)
    file(SIZE ${path} size)
    string(REPLACE "${BUILT}/" "" path ${path})
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND code "    {\"${path}\", \"${escaped}\", ${size}},\n")
  endforeach()
  file(WRITE ${OUTPUT} "${code}    {},\n};\n")
  return()
endif()

function(embed_files output)
  add_custom_command(OUTPUT ${output} DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
                     COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" -DOUTPUT=${output}
                             -DBUILT=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
                     WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
endfunction()
