# tree-sitter and its grammars, from their makers' npm packages, pinned by hash.

set(SABOT_DOWNLOADS ${PROJECT_BINARY_DIR}/downloads CACHE PATH "Where npm packages are unpacked")

# npm does the download, so that the user's registry, proxy and credentials apply.
function(fetch_npm_package name version sha256 result)
  set(folder ${SABOT_DOWNLOADS}/${name}-${version})
  set(${result} ${folder}/package PARENT_SCOPE)
  if(EXISTS ${folder}/unpacked)
    return()
  endif()
  find_program(NPM npm REQUIRED)
  file(MAKE_DIRECTORY ${folder})
  message(STATUS "Downloading ${name} ${version}")
  execute_process(COMMAND ${NPM} pack --loglevel=error ${name}@${version}
                  WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE archive
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(SHA256 ${folder}/${archive} actual)
  if(NOT actual STREQUAL sha256)
    message(FATAL_ERROR "${archive} has the hash ${actual}, but ${sha256} is pinned")
  endif()
  file(ARCHIVE_EXTRACT INPUT ${folder}/${archive} DESTINATION ${folder})
  file(TOUCH ${folder}/unpacked)
endfunction()

fetch_npm_package(tree-sitter 0.25.1
                  07aeba8dd71630e7e72b2d4ca3bd2680c3471824100cc5ebff44e78a6ed0b6d3 runtime)
set(runtime ${runtime}/vendor/tree-sitter/lib)
add_library(tree_sitter STATIC ${runtime}/src/lib.c)
target_include_directories(tree_sitter SYSTEM PUBLIC ${runtime}/include)
target_compile_definitions(tree_sitter PRIVATE _DEFAULT_SOURCE)

set(grammar_list "")
macro(add_grammar name package version sha256)
  fetch_npm_package(${package} ${version} ${sha256} grammar)
  file(GLOB grammar_sources ${grammar}/src/*.c)
  target_sources(tree_sitter PRIVATE ${grammar_sources})
  string(APPEND grammar_list "GRAMMAR(${name})\n")
endmacro()

add_grammar(python tree-sitter-python 0.25.0
            63b76b3fa8181fd79eaad4abcdb21e2babcb504dbfc7710a89934fa456d26096)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/grammars.inc CONTENT "${grammar_list}")
target_include_directories(tree_sitter PUBLIC ${PROJECT_BINARY_DIR}/include)
