pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(TIFF_WRITER REQUIRED IMPORTED_TARGET libtiff-4)
pkg_check_modules(SOUND_FILES REQUIRED IMPORTED_TARGET sndfile)

# Other people's worlds and mapblocks, which are not part of the project. Tests that need them are
# skipped without them.
cmake_path(SET public_data NORMALIZE ${PROJECT_SOURCE_DIR}/../shared/data)
set(YONDER_PUBLIC_DATA ${public_data} CACHE PATH "Folder of public test data")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC YD_PUBLIC_DATA="${YONDER_PUBLIC_DATA}"
                           YD_PROJECT="${PROJECT_SOURCE_DIR}" YD_RELAY="$<TARGET_FILE:relay>")
target_link_libraries(test_support PUBLIC yonder_render PkgConfig::CMOCKA PkgConfig::SOUND_FILES)

add_executable(depth-check ../tools/depth_check.c)
target_link_libraries(depth-check PRIVATE PkgConfig::CORE_LIBRARIES m)

add_executable(look-check ../tools/look_check.c)
target_link_libraries(look-check PRIVATE yonder_core)

add_executable(predict-check ../tools/predict_check.c)
target_link_libraries(predict-check PRIVATE yonder_core)

add_executable(layered ../tools/layered.c)
target_link_libraries(layered PRIVATE test_support)

add_executable(odd-world ../tools/odd_world.c)
target_link_libraries(odd-world PRIVATE test_support)

add_executable(top-check ../tools/top_check.c)
target_link_libraries(top-check PRIVATE yonder_core)

add_executable(relay ../tools/relay.c)
add_dependencies(test_support relay)

add_library(fault MODULE ../tools/fault.c)
target_compile_options(fault PRIVATE -fno-sanitize=all) # it is loaded before a sanitizer is ready
target_link_options(fault PRIVATE -fno-sanitize=all)

# Only the build for servers links this. The linter needs to know how it is compiled.
add_library(absent OBJECT EXCLUDE_FROM_ALL ../src/commands/server/absent.c)
target_link_libraries(absent PRIVATE yonder_core)

add_executable(crowd EXCLUDE_FROM_ALL ../bench/crowd.c)
target_link_libraries(crowd PRIVATE test_support)
add_library(lock_waits MODULE EXCLUDE_FROM_ALL ../bench/lock_waits.c)
add_executable(mesher-bench EXCLUDE_FROM_ALL ../bench/mesher.c)
target_link_libraries(mesher-bench PRIVATE yonder_core)
foreach(example blocks_to_obj fly_over) # for the linter; tests/install builds and runs them
    add_executable(${example} EXCLUDE_FROM_ALL ../examples/${example}.c)
    target_link_libraries(${example} PRIVATE yonder_calls)
endforeach()
add_executable(library-bench EXCLUDE_FROM_ALL ../bench/library.c)
target_link_libraries(library-bench PRIVATE yonder_calls)

add_subdirectory(fuzz)

set(world ${CMAKE_CURRENT_BINARY_DIR}/world)
add_test(NAME make_world COMMAND ${PROJECT_SOURCE_DIR}/tools/make-world ${world} 256 3)
set_tests_properties(make_world PROPERTIES FIXTURES_SETUP world)

set(environment
    YONDER=$<TARGET_FILE:yonder> DEPTH_CHECK=$<TARGET_FILE:depth-check> WORLD=${world}
    LOOK_CHECK=$<TARGET_FILE:look-check> RELAY=$<TARGET_FILE:relay> PROJECT=${PROJECT_SOURCE_DIR}
    PREDICT_CHECK=$<TARGET_FILE:predict-check> TOP_CHECK=$<TARGET_FILE:top-check> LAYERED=$<TARGET_FILE:layered>
    FAULT_LIBRARY=$<TARGET_FILE:fault>
    ODD_WORLD=$<TARGET_FILE:odd-world>
    PUBLIC_DATA=${YONDER_PUBLIC_DATA} LIBGL_ALWAYS_SOFTWARE=1 ALSOFT_DRIVERS=null)

file(GLOB tests CONFIGURE_DEPENDS test_*.c test_*.sh)
foreach(test ${tests})
    cmake_path(GET test STEM name)
    if(test MATCHES "[.]c$")
        add_executable(${name} ${test})
        target_link_libraries(${name} PRIVATE test_support)
        add_test(NAME ${name} COMMAND ${name})
    else()
        add_test(NAME ${name} COMMAND bash ${test})
        set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED world SKIP_RETURN_CODE 77)
    endif()
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endforeach()

# The longest start first, so that no core is idle at the end.
set_tests_properties(make_world test_commands test_depth test_joining test_manual test_stock
                     test_visits test_window test_worlds PROPERTIES COST 60)

target_link_libraries(test_heightmaps PRIVATE PkgConfig::TIFF_WRITER)
target_include_directories(test_leveldb SYSTEM PRIVATE ${LEVELDB_INCLUDE_DIRS})
target_link_libraries(test_leveldb PRIVATE ${LEVELDB_LINK_LIBRARIES})
target_link_libraries(test_library PRIVATE yonder_calls)
add_dependencies(test_cameras yonder)
add_dependencies(test_minimap yonder)
add_dependencies(test_inspection depth-check)
add_dependencies(test_gate_window yonder)
set_tests_properties(test_cameras PROPERTIES FIXTURES_REQUIRED world)
# On a busy machine, Luanti 5.6's anticheat takes honest walking for cheating.
set_tests_properties(test_playing PROPERTIES RUN_SERIAL ON)
set_property(TEST test_sound APPEND PROPERTY ENVIRONMENT
             LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/sndfile.supp)

# For test_manual, since a build with sanitizers has no library to install.
list(JOIN CORE_LIBRARIES_LDFLAGS " " core_needs)
list(TRANSFORM YONDER_SANITIZE PREPEND -fsanitize= OUTPUT_VARIABLE sanitize)
file(GENERATE OUTPUT yonder.pc CONTENT "Name: yonder
Description: The library, as this build has it
Version: ${PROJECT_VERSION}
Cflags: -I${PROJECT_SOURCE_DIR}/include ${sanitize}
Libs: $<JOIN:$<TARGET_OBJECTS:yonder_calls>, > $<TARGET_FILE:yonder_core> ${core_needs} -lm
")

if(YONDER_SANITIZE STREQUAL "thread")
    include(races.cmake)
endif()
