# tree-sitter and its grammars, from their makers' npm packages, pinned by hash.

set(SABOT_DOWNLOADS ${PROJECT_BINARY_DIR}/downloads CACHE PATH "Where npm packages are unpacked")

# npm does the download, so that the user's registry, proxy and credentials apply.
function(fetch_npm_package name version sha256 result)
  cmake_path(GET name FILENAME unscoped)
  set(folder ${SABOT_DOWNLOADS}/${unscoped}-${version})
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
# The parsers are tables, on which the sanitizers would spend minutes.
target_compile_options(tree_sitter PRIVATE -w -g0 -O2 -fno-sanitize=all)

set(grammar_list "")
# A fifth argument names the grammar's folder, in a package that has several.
macro(add_grammar name package version sha256)
  fetch_npm_package(${package} ${version} ${sha256} grammar)
  file(GLOB ${name}_sources ${grammar}/${ARGN}/src/parser.c ${grammar}/${ARGN}/src/scanner.c)
  set_source_files_properties(${${name}_sources} PROPERTIES
                              INCLUDE_DIRECTORIES ${grammar}/${ARGN}/src)
  target_sources(tree_sitter PRIVATE ${${name}_sources})
  string(APPEND grammar_list "GRAMMAR(${name})\n")
endmacro()

add_grammar(c tree-sitter-c 0.24.1
            8e9ecd7687665d2fa1b3c07fbd1f4380b7d285850d6954629e2156e1b757451e)
add_grammar(c_sharp tree-sitter-c-sharp 0.24.0
            8077a5ccc21f071ee92444dce678bd9a1f2908e5d4c4bd3d63f395c5316f81fe)
add_grammar(cpp tree-sitter-cpp 0.23.4
            615d152f70e7a6bed8f15a93c3c0c264c40dc71c1b6a1445646fff9439e776bc)
add_grammar(go tree-sitter-go 0.25.0
            f7265544d6b297797dc3675c02b76fb182c177ce29fda10ac1f36e9ab33fd90e)
add_grammar(java tree-sitter-java 0.23.5
            6b6c1b62605f9d8bb80efd2ebe5951a87b182faafa3eeb67c460a667818551b6)
add_grammar(javascript tree-sitter-javascript 0.25.0
            6214ce23d03aba525ba8edd6ca7caf365c969f2c2dbfc353e376ca54507ffb92)
add_grammar(kotlin @tree-sitter-grammars/tree-sitter-kotlin 1.1.0
            28916be3fdb0487dbd4fd0ea62281f969f15cab2bf13132ceb18d2fb167aa697)
add_grammar(lua @tree-sitter-grammars/tree-sitter-lua 0.4.1
            5029b9b0bfa1d73db8ae288347da5e012316ecc544c1b8f06349c9c1dd247c89)
add_grammar(php tree-sitter-php 0.24.2
            fdd22530d3845540ba74a1199d3f67204a608c99994bb423645d3f0cfdaead94 php)
add_grammar(python tree-sitter-python 0.25.0
            63b76b3fa8181fd79eaad4abcdb21e2babcb504dbfc7710a89934fa456d26096)
add_grammar(ruby tree-sitter-ruby 0.23.1
            1f0f0c100e31ddf650962ebb1f1fb8420bdbabccd49582f6e731ea7478db639d)
add_grammar(rust tree-sitter-rust 0.24.0
            4248da0b9ea40fec13ef010822e7b92a9d1ebdf74f6f2733539b1dbbb086c5bb)
add_grammar(swift tree-sitter-swift 0.7.1
            abd89284f1b0f1375ba5efaa9ddf99ad4b16ac91fc7751ef10c5f013cca06f8c)
add_grammar(tsx tree-sitter-typescript 0.23.2
            0fdf63c35930a75885145d75ee63cb879da2d49db9bfe454bd8e60b08ba778a1 tsx)
add_grammar(typescript tree-sitter-typescript 0.23.2
            0fdf63c35930a75885145d75ee63cb879da2d49db9bfe454bd8e60b08ba778a1 typescript)
add_grammar(zig @tree-sitter-grammars/tree-sitter-zig 1.1.2
            2512a88611e400dbafb9cb79b247c7f2671ed034e1714b33df29712ee93e534c)

# This scanner asks for no room for its state, and then writes to it.
list(GET swift_sources 1 swift_scanner)
file(READ ${swift_scanner} text)
if(text MATCHES "calloc\\(0,")
  string(REPLACE "calloc(0," "calloc(1," text "${text}")
  file(WRITE ${swift_scanner} "${text}")
endif()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/grammars.inc CONTENT "${grammar_list}")
target_include_directories(tree_sitter PUBLIC ${PROJECT_BINARY_DIR}/include)
