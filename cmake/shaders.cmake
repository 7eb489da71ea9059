# Puts render/shared.h in front of each shader, validates the result, and embeds it as a C string:
# shaders/terrain.vert becomes yd_terrain_vert. The build runs this same file to do one shader.

if(CMAKE_SCRIPT_MODE_FILE)
    file(READ ${SHARED} shared)
    file(READ ${SHADER} shader)
    file(WRITE ${WHOLE} "#version 450 core\n${shared}#line 1\n${shader}")
    execute_process(COMMAND ${VALIDATOR} --quiet ${WHOLE} COMMAND_ERROR_IS_FATAL ANY)
    file(READ ${WHOLE} bytes HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes ${bytes})
    get_filename_component(name ${SHADER} NAME)
    string(MAKE_C_IDENTIFIER ${name} name)
    file(WRITE ${WHOLE}.c "const char yd_${name}[] = {${bytes}0};\n")
    return()
endif()

find_program(GLSLANG_VALIDATOR glslangValidator REQUIRED)

function(embed_shaders variable)
    set(shared ${PROJECT_SOURCE_DIR}/src/render/shared.h)
    file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/render/shaders/*)
    foreach(shader ${shaders})
        get_filename_component(name ${shader} NAME)
        set(whole ${PROJECT_BINARY_DIR}/shaders/${name})
        add_custom_command(
            OUTPUT ${whole}.c
            COMMAND ${CMAKE_COMMAND} -DSHARED=${shared} -DSHADER=${shader} -DWHOLE=${whole}
                    -DVALIDATOR=${GLSLANG_VALIDATOR} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${shader} ${shared} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            VERBATIM)
        list(APPEND sources ${whole}.c)
    endforeach()
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()
