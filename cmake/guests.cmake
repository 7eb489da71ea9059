# Builds in the files that we put into a Luanti server: see src/luanti/guests.h.
# The build runs this same file to write one array of them.

if(CMAKE_SCRIPT_MODE_FILE)
    foreach(file ${FILES})
        cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${FOLDER} OUTPUT_VARIABLE path)
        file(SHA1 ${file} hash) # or a compiler's cache that overlooks #embed would keep the old one
        set(name file_${hash}_${path})
        string(MAKE_C_IDENTIFIER ${name} name)
        string(APPEND contents
               "static const unsigned char ${name}[] = {\n#embed \"${file}\" suffix(,)\n0};\n")
        string(APPEND entries "    {\"${path}\", ${name}, sizeof ${name} - 1},\n")
    endforeach()
    file(WRITE ${SOURCE} "#include \"luanti/guests.h\"\n${contents}"
         "const yd_guest_file ${SYMBOL}[] = {\n${entries}    {},\n};\n")
    return()
endif()

# Defines the array `symbol`, of the files after it, with their paths from `folder`.
function(embed_files symbol folder)
    set(source ${PROJECT_BINARY_DIR}/guests/${symbol}.c)
    add_custom_command(
        OUTPUT ${source}
        COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DFOLDER=${folder} "-DFILES=${ARGN}"
                -DSOURCE=${source} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        VERBATIM)
    target_sources(yonder_core PRIVATE ${source})
endfunction()

function(embed_folder symbol folder)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
    embed_files(${symbol} ${folder} ${files})
endfunction()

embed_folder(yd_modpack_files ${PROJECT_SOURCE_DIR}/mod)
embed_folder(yd_play_mod_files ${PROJECT_SOURCE_DIR}/src/luanti/guests/yonder_play)
embed_folder(yd_scratch_mod_files ${PROJECT_SOURCE_DIR}/src/luanti/guests/yonder_scratch)
embed_folder(yd_page_files ${PROJECT_SOURCE_DIR}/src/map/page)
file(GLOB recipe_files CONFIGURE_DEPENDS mod/yonder/recipe*.lua mod/yonder/files.lua)
embed_files(yd_recipe_mod_files ${PROJECT_SOURCE_DIR}/mod/yonder ${recipe_files})

add_library(admit MODULE src/luanti/guests/admit.c src/luanti/guests/keep_private.c)
set_target_properties(admit PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY guests)
target_compile_options(admit PRIVATE -fno-sanitize=all) # Luanti has no sanitizer's library
target_link_options(admit PRIVATE -fno-sanitize=all -s)
add_dependencies(yonder_core admit)
embed_files(yd_admit_files ${PROJECT_BINARY_DIR}/guests ${PROJECT_BINARY_DIR}/guests/admit.so)
