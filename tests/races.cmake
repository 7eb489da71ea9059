# What `make races` runs under ThreadSanitizer: between them, these start every thread that we have.
add_custom_target(racers)
add_dependencies(racers yonder depth-check relay)

foreach(name index map_locks maps race serve_following sound store sweep)
    add_dependencies(racers test_${name})
    set_property(TEST test_${name} APPEND PROPERTY LABELS races)
endforeach()

# Of a shell test, only the cases whose names start in that way.
function(race_in name start)
    set(test races_${name}_${start})
    add_test(NAME ${test} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.sh ${start})
    set_tests_properties(${test} PROPERTIES LABELS races FIXTURES_REQUIRED world
                         ENVIRONMENT "${environment}" TIMEOUT 600)
endfunction()

race_in(visits a_world_with_no_map)
race_in(window the_window_follows)
race_in(window the_map_of_a_horizon)
race_in(map_tiles a_prediction)
