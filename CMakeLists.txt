cmake_minimum_required(VERSION 4.4)
project(sabot VERSION 0.1.0 LANGUAGES C CXX)

option(SABOT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SABOT_WERROR "Treat compiler warnings as errors" OFF)
option(SABOT_STATIC "Link all but the C library in, for a binary that can be copied" OFF)
option(SABOT_TESTS "Build the unit tests" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(SABOT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g1 -O1)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET glib-2.0>=2.72 jansson>=2.13 sqlite3 yaml-0.1)
find_path(TOML_INCLUDE toml++/toml.h REQUIRED)
# Only their headers: the libraries are loaded when first used.
find_path(CIVETWEB_INCLUDE civetweb.h REQUIRED)
find_path(CURL_INCLUDE curl/curl.h REQUIRED)
include(cmake/TreeSitter.cmake)
include(cmake/Embed.cmake)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/src/cli/main\\.c$")
if(APPLE)
  list(FILTER core_sources EXCLUDE REGEX "_linux\\.c$")
else()
  list(FILTER core_sources EXCLUDE REGEX "_macos\\.c$")
endif()

file(GLOB_RECURSE embedded_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     languages/*.yaml agents/*.py agents/*.txt agents/*METADATA
     agents/jvm/*.java agents/jvm/*.gradle
     agents/*.sh agents/c/*.h agents/go/*.go agents/rust/*.rs
     agents/js/*.js agents/js/*.mjs agents/js/package.json web/*.js web/*.css web/*.html)
if(NOT APPLE)
  set(python_agent ${PROJECT_BINARY_DIR}/agents/python/site/sabot_agent)
  add_library(dict_log MODULE agents/python/dict_log.c)
  set_target_properties(dict_log PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${python_agent})
  # Users' Pythons load it, whatever their C library.
  target_compile_options(dict_log PRIVATE -ffreestanding -fno-sanitize=all -fno-stack-protector)
  target_link_options(dict_log PRIVATE -nostdlib -fno-sanitize=all -s)
  list(APPEND embedded_files $<TARGET_FILE:dict_log>)
endif()
embed_files(${PROJECT_BINARY_DIR}/embedded_files.c ${embedded_files})

add_library(core STATIC ${core_sources} ${PROJECT_BINARY_DIR}/embedded_files.c)
target_include_directories(core PUBLIC src)
target_include_directories(core SYSTEM PRIVATE ${TOML_INCLUDE} ${CIVETWEB_INCLUDE} ${CURL_INCLUDE})
target_compile_definitions(core PUBLIC _GNU_SOURCE G_LOG_DOMAIN="sabot"
                           SABOT_VERSION="${PROJECT_VERSION}")
target_compile_options(core PUBLIC -Wall -Wextra $<$<BOOL:${SABOT_WERROR}>:-Werror>)
if(SABOT_STATIC)
  list(REMOVE_ITEM LIBRARIES_STATIC_LIBRARIES m z dl pthread)
  list(TRANSFORM LIBRARIES_STATIC_LIBRARIES REPLACE "(.+)" "-l:lib\\1.a")
  target_include_directories(core SYSTEM PUBLIC ${LIBRARIES_INCLUDE_DIRS})
  target_link_libraries(core PUBLIC ${LIBRARIES_STATIC_LIBRARIES})
else()
  target_link_libraries(core PUBLIC PkgConfig::LIBRARIES)
endif()
target_link_libraries(core PUBLIC tree_sitter m ${CMAKE_DL_LIBS})

add_executable(sabot src/cli/main.c)
target_link_libraries(sabot PRIVATE core)
if(NOT APPLE AND NOT SABOT_SANITIZE)
  # With glibc's allocator, a quarter of the time to list mutants goes to the nodes of trees.
  # Debian has no static mimalloc.
  if(NOT SABOT_STATIC)
    find_library(MIMALLOC mimalloc REQUIRED)
    target_link_libraries(sabot PRIVATE ${MIMALLOC})
  endif()
  # Loading libstdc++ would double the time that sabot takes to start.
  target_link_options(sabot PRIVATE -static-libstdc++ -static-libgcc)
endif()

include(cmake/Package.cmake)

if(SABOT_TESTS)
  include(cmake/Tests.cmake)
endif()
