# Puts render/shared.h in front of each shader, expands its #include lines, validates the result,
# and embeds it as a C string: shaders/terrain.vert becomes yd_terrain_vert.
# The build runs this same file to do one shader.

if(CMAKE_SCRIPT_MODE_FILE)
    file(READ ${SHARED} shared)
    file(READ ${SHADER} shader)
    get_filename_component(folder ${SHADER} DIRECTORY)
    while(shader MATCHES "#include \"([^\"]+)\"")
        file(READ ${folder}/${CMAKE_MATCH_1} included)
        string(REPLACE "${CMAKE_MATCH_0}" "${included}" shader "${shader}")
    endwhile()
    file(WRITE ${WHOLE} "#version 450 core\n${shared}${shader}")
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
    set(stages ${shaders})
    list(FILTER stages EXCLUDE REGEX "[.]glsl$")
    foreach(shader ${stages})
        get_filename_component(name ${shader} NAME)
        set(whole ${PROJECT_BINARY_DIR}/shaders/${name})
        add_custom_command(
            OUTPUT ${whole}.c
            COMMAND ${CMAKE_COMMAND} -DSHARED=${shared} -DSHADER=${shader} -DWHOLE=${whole}
                    -DVALIDATOR=${GLSLANG_VALIDATOR} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${shaders} ${shared} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            VERBATIM)
        list(APPEND sources ${whole}.c)
    endforeach()
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()
