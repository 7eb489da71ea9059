# Libraries that few runs need are not linked, but loaded on first use. So we need only their headers,
# and their sonames: `source` gets each as YD_<name>_SONAME.
function(load_on_first_use name package source)
    pkg_check_modules(${name} REQUIRED ${package})
    list(GET ${name}_LINK_LIBRARIES 0 library)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers
                    COMMAND_ERROR_IS_FATAL ANY)
    if(NOT headers MATCHES "SONAME +([^\n]+)")
        message(FATAL_ERROR "Yonder needs ${package} as a shared library, and ${library} is not one.")
    endif()
    set_property(SOURCE ${source} APPEND PROPERTY
                 COMPILE_DEFINITIONS YD_${name}_SONAME="${CMAKE_MATCH_1}")
    target_include_directories(yonder_core SYSTEM PRIVATE ${${name}_INCLUDE_DIRS})
endfunction()

load_on_first_use(ARCHIVE libarchive src/region/members_tar.c)
load_on_first_use(ASSIMP assimp src/looks/model_assimp.c)
load_on_first_use(CURL libcurl>=7.87 src/region/service_libcurl.c)
load_on_first_use(OPENAL openal src/sound/libraries.c)
load_on_first_use(SNDFILE sndfile src/sound/libraries.c)
load_on_first_use(TIFF libtiff-4>=4.5 src/bake/heightmap_libtiff.c)

# AddressSanitizer can follow C++ exceptions only if their runtime is there from the start.
if(YONDER_SANITIZE)
    target_link_options(yonder_core PUBLIC LINKER:--push-state,--no-as-needed,-lstdc++,--pop-state)
endif()
