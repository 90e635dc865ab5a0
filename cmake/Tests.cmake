# The test programs. CTest lists only the quick tests, by which scripts/mutate judges each area.

file(GLOB unit_sources CONFIGURE_DEPENDS tests/unit/*.c)
add_executable(unit-tests ${unit_sources})
target_link_libraries(unit-tests PRIVATE core)

add_executable(sabot-model src/cli/main.c tests/played/runner.c)
target_link_libraries(sabot-model PRIVATE core)
target_link_options(sabot-model PRIVATE LINKER:--wrap=runner_named,--wrap=command_runner)

enable_testing()

foreach(group copy keeper master meter mirror sandbox stuck workspace)
  add_test(NAME ${group} COMMAND unit-tests -p /${group})
  set_tests_properties(${group} PROPERTIES LABELS sandbox)
endforeach()

# In slices, since a mutant gets only the tests of CTest's that run its code.
function(add_pytest areas name slices)
  foreach(slice RANGE 1 ${slices})
    add_test(NAME ${name}-${slice} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
             COMMAND .tools/dev/bin/python -m pytest -qx -o addopts= -p no:cacheprovider
                     --slice=${slice}/${slices} tests/test_${name}.py ${ARGN})
    set_tests_properties(${name}-${slice} PROPERTIES LABELS "${areas}" ENVIRONMENT
                         "SABOT=$<TARGET_FILE:sabot>;PYTEST_DISABLE_PLUGIN_AUTOLOAD=1")
  endforeach()
endfunction()

add_pytest(engine engine_choice 4)
add_pytest(engine engine_trust 5)
add_pytest(engine engine_runs 6)
add_pytest(engine scope 4)
add_pytest("engine;operators" consultation 1)
add_pytest(operators rules 6)
add_pytest(operators languages 3 -k "test_sample or left_alone or span_files")
add_pytest(operators selection 2 -k "skip or filters or allocating or coverage or quotas or duplicates")
