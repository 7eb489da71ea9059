# Assimp is not linked, but loaded when a model is first read. So we need its headers and its soname.
pkg_check_modules(ASSIMP REQUIRED assimp)
list(GET ASSIMP_LINK_LIBRARIES 0 assimp_library)
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${assimp_library} OUTPUT_VARIABLE assimp_headers
                COMMAND_ERROR_IS_FATAL ANY)
if(NOT assimp_headers MATCHES "SONAME +([^\n]+)")
    message(FATAL_ERROR "Yonder needs Assimp as a shared library, and ${assimp_library} is not one.")
endif()
set_source_files_properties(src/looks/model_assimp.c PROPERTIES
                            COMPILE_DEFINITIONS YD_ASSIMP_SONAME="${CMAKE_MATCH_1}")
target_include_directories(yonder_core SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIRS})

# AddressSanitizer can follow C++ exceptions only if their runtime is there from the start.
if(YONDER_SANITIZE)
    target_link_options(yonder_core PUBLIC LINKER:--push-state,--no-as-needed,-lstdc++,--pop-state)
endif()
