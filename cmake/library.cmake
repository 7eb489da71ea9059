# libyonder. Its own objects and the parts of the core that they reach are first made into one
# object, in which only yonder_* is global. Both kinds of library are that object, so the static one
# cannot clash with a program's names, and neither needs what only the rest of Yonder does.

set(abi 0) # goes up with any change to include/yonder that breaks a program already built

find_sources(library_sources library)
add_library(yonder_calls OBJECT ${library_sources})
set_target_properties(yonder_calls PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(yonder_calls PUBLIC include)
target_link_libraries(yonder_calls PUBLIC yonder_core)
if(YONDER_SANITIZE) # tests link those objects
    return()
endif()

set(whole_object ${PROJECT_BINARY_DIR}/libyonder.o)
add_custom_command(
    OUTPUT ${whole_object}
    COMMAND ${CMAKE_LINKER} --relocatable --gc-sections --gc-keep-exported --force-group-allocation
            -o ${whole_object}.part $<TARGET_OBJECTS:yonder_calls> $<TARGET_FILE:yonder_core>
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=yonder_* ${whole_object}.part
    COMMAND ${CMAKE_OBJCOPY} --strip-unneeded ${whole_object}.part ${whole_object}
    DEPENDS yonder_calls $<TARGET_OBJECTS:yonder_calls> yonder_core
    BYPRODUCTS ${whole_object}.part
    COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(yonder_object DEPENDS ${whole_object})

# The linker finds what the shared library needs. For the static one, tests/install checks this list.
set(library_needs ${CORE_LIBRARIES_LIBRARIES} m)
list(REMOVE_DUPLICATES library_needs)
list(REMOVE_ITEM library_needs hogweed gmp inih openjp2 expat z xxhash cglm)

foreach(kind shared static)
    string(TOUPPER ${kind} keyword)
    add_library(yonder_${kind} ${keyword} ${whole_object})
    add_dependencies(yonder_${kind} yonder_object)
    set_target_properties(yonder_${kind} PROPERTIES OUTPUT_NAME yonder EXPORT_NAME ${kind}
                          LINKER_LANGUAGE C)
endforeach()
set_target_properties(yonder_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${abi})
target_link_libraries(yonder_static INTERFACE ${library_needs})
target_link_libraries(yonder_shared PRIVATE PkgConfig::CORE_LIBRARIES m)
target_link_options(yonder_shared PRIVATE LINKER:--as-needed,--no-undefined,-z,relro,-z,now)
