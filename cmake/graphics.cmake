# The whole program, with its renderer, window and sound.

pkg_check_modules(GL_LIBRARIES REQUIRED IMPORTED_TARGET epoxy)
set(font_folders PATHS /usr/share/fonts PATH_SUFFIXES
    truetype/dejavu dejavu dejavu-sans-fonts dejavu-sans-mono-fonts TTF truetype)
find_file(YONDER_TEXT_FONT DejaVuSans.ttf REQUIRED ${font_folders})
find_file(YONDER_MONOSPACED_FONT DejaVuSansMono.ttf REQUIRED ${font_folders})

find_sources(sound_sources sound)
target_sources(yonder_core PRIVATE ${sound_sources})
load_on_first_use(OPENAL openal src/sound/libraries.c)
load_on_first_use(SNDFILE sndfile src/sound/libraries.c)

pkg_check_modules(SDL REQUIRED sdl2)
pkg_check_modules(TTF REQUIRED SDL2_ttf)
add_library(sdl_headers INTERFACE)
target_include_directories(sdl_headers SYSTEM INTERFACE ${SDL_INCLUDE_DIRS} ${TTF_INCLUDE_DIRS})
foreach(name SDL TTF)
    list(GET ${name}_LINK_LIBRARIES 0 library)
    note_soname(${name} ${library} src/app/sdl.c)
endforeach()

include(cmake/shaders.cmake)
find_sources(render_sources render instruments)
embed_shaders(shader_sources)
add_library(yonder_render STATIC ${render_sources} ${shader_sources})
target_link_libraries(yonder_render PUBLIC yonder_core PkgConfig::GL_LIBRARIES)

find_sources(app_sources app window commands)
add_executable(yonder ${app_sources})
target_compile_definitions(yonder PRIVATE YD_FONT_PATH="${YONDER_TEXT_FONT}"
                           YD_MONOSPACED_FONT_PATH="${YONDER_MONOSPACED_FONT}")
target_link_libraries(yonder PRIVATE yonder_render sdl_headers)
