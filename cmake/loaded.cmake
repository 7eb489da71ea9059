# Libraries that few runs need are not linked, but loaded on first use. So we need only their headers,
# and their sonames: `source` gets each as YD_<name>_SONAME.
function(note_soname name library source)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers
                    COMMAND_ERROR_IS_FATAL ANY)
    if(NOT headers MATCHES "SONAME +([^\n]+)")
        message(FATAL_ERROR "Yonder needs a shared library, and ${library} is not one.")
    endif()
    set_property(SOURCE ${source} APPEND PROPERTY
                 COMPILE_DEFINITIONS YD_${name}_SONAME="${CMAKE_MATCH_1}")
    set_property(GLOBAL APPEND PROPERTY loaded_libraries ${library}) # for tools/make-deb
endfunction()

function(load_on_first_use name package source)
    pkg_check_modules(${name} REQUIRED ${package})
    list(GET ${name}_LINK_LIBRARIES 0 library)
    note_soname(${name} ${library} ${source})
    target_include_directories(yonder_core SYSTEM PRIVATE ${${name}_INCLUDE_DIRS})
endfunction()

load_on_first_use(ARCHIVE libarchive src/region/members_tar.c)
load_on_first_use(ASSIMP assimp src/looks/model_assimp.c)
load_on_first_use(CURL libcurl>=7.87 src/region/service_libcurl.c)
load_on_first_use(TIFF libtiff-4>=4.5 src/bake/heightmap_libtiff.c)

# The headers of databases have common names, such as read.h, so only their own source sees them.
function(load_database name source)
    list(GET ${name}_LINK_LIBRARIES 0 library)
    note_soname(${name} ${library} ${source})
    list(REMOVE_ITEM ${name}_INCLUDE_DIRS ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES})
    list(TRANSFORM ${name}_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE options)
    set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS ${options})
endfunction()

pkg_check_modules(HIREDIS REQUIRED hiredis)
pkg_check_modules(PQ REQUIRED libpq)
find_library(LEVELDB_LINK_LIBRARIES leveldb REQUIRED) # Debian's has no file for pkg-config
find_path(LEVELDB_INCLUDE_DIRS leveldb/c.h REQUIRED)
load_database(HIREDIS src/luanti/map_redis.c)
load_database(LEVELDB src/luanti/map_leveldb.c)
load_database(PQ src/luanti/map_postgresql.c)

# AddressSanitizer can follow C++ exceptions only if their runtime is there from the start.
if(YONDER_SANITIZE)
    target_link_options(yonder_core PUBLIC LINKER:--push-state,--no-as-needed,-lstdc++,--pop-state)
endif()
