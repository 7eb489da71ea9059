# Puts render/shared.h in front of each shader, expands its #include lines, validates the result,
# and embeds it as a C string: shaders/terrain.vert becomes yd_terrain_vert.
# The build runs this same file to do one shader.

if(CMAKE_SCRIPT_MODE_FILE)
    file(READ ${SHARED} shared)
    file(READ ${SHADER} shader)
    cmake_path(GET SHADER PARENT_PATH folder)
    while(shader MATCHES "#include \"([^\"]+)\"")
        file(READ ${folder}/${CMAKE_MATCH_1} included)
        string(REPLACE "${CMAKE_MATCH_0}" "${included}" shader "${shader}")
    endwhile()
    file(WRITE ${WHOLE} "#version 450 core\n${shared}${shader}")
    execute_process(COMMAND ${VALIDATOR} --quiet ${WHOLE} COMMAND_ERROR_IS_FATAL ANY)
    cmake_path(GET SHADER FILENAME name)
    string(MAKE_C_IDENTIFIER yd_${name} symbol)
    file(SHA1 ${WHOLE} hash) # for ccache, which does not look inside what is embedded
    file(WRITE ${WHOLE}.c
         "// ${hash}\nconst char ${symbol}[] = {\n#embed \"${name}\" suffix(, 0)\n};\n")
    return()
endif()

find_program(GLSLANG_VALIDATOR glslangValidator REQUIRED)

function(embed_shaders variable)
    set(shared ${PROJECT_SOURCE_DIR}/src/render/shared.h)
    file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/render/shaders/*)
    set(stages ${shaders})
    list(FILTER stages EXCLUDE REGEX "[.]glsl$")
    foreach(shader ${stages})
        cmake_path(GET shader FILENAME name)
        set(whole ${PROJECT_BINARY_DIR}/shaders/${name})
        add_custom_command(
            OUTPUT ${whole}.c
            COMMAND ${CMAKE_COMMAND} -DSHARED=${shared} -DSHADER=${shader} -DWHOLE=${whole}
                    -DVALIDATOR=${GLSLANG_VALIDATOR} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${shaders} ${shared} ${PROJECT_SOURCE_DIR}/src/gate/dimensions.h
                    ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            VERBATIM)
        list(APPEND sources ${whole}.c)
    endforeach()
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()
