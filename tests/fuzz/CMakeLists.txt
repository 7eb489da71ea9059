# Only a build with YONDER_FUZZ links the targets. Others compile them, so that they keep up.
file(GLOB targets CONFIGURE_DEPENDS fuzz_*.c)
add_library(fuzz_support OBJECT fuzz.c plain_streams.c)
target_link_libraries(fuzz_support PUBLIC test_support)
target_include_directories(fuzz_support SYSTEM PUBLIC ${HIREDIS_INCLUDE_DIRS} ${PQ_INCLUDE_DIRS})
if(NOT YONDER_FUZZ)
    target_sources(fuzz_support PRIVATE ${targets} database_clients.c)
    target_link_libraries(fuzz_support PUBLIC sdl_headers)
    return()
endif()

target_compile_options(fuzz_support PRIVATE -fno-sanitize=fuzzer-no-link)
target_link_options(fuzz_support PUBLIC -fsanitize=fuzzer
    LINKER:--wrap=yd_pack,--wrap=yd_pack_zlib,--wrap=yd_unpack,--wrap=yd_unpack_zlib_within)

add_custom_target(fuzzers)
foreach(source ${targets})
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE fuzz_support)
    add_dependencies(fuzzers ${name})
endforeach()

# The linker takes from this what the options need, and so not the program's `main`.
add_library(fuzz_app STATIC $<TARGET_OBJECTS:yonder>)
set_target_properties(fuzz_app PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(fuzz_app PUBLIC yonder_render sdl_headers)
target_link_libraries(fuzz_text PRIVATE fuzz_app)
target_link_options(fuzz_text PRIVATE LINKER:--wrap=yd_http_run)
target_sources(fuzz_blocks PRIVATE database_clients.c)
target_link_options(fuzz_blocks PRIVATE LINKER:--wrap=yd_library_load_once)
target_link_options(fuzz_regions PRIVATE LINKER:--wrap=yd_confine)
target_link_libraries(fuzz_land PRIVATE PkgConfig::TIFF_WRITER)
