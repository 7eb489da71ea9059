cmake_minimum_required(VERSION 4.4)
project(Yonder VERSION 0.1.0 LANGUAGES C)

option(YONDER_FUZZ "Build the fuzz targets, which need Clang for its libFuzzer" OFF)
if(NOT YONDER_FUZZ AND
   (NOT CMAKE_C_COMPILER_ID STREQUAL "GNU" OR CMAKE_C_COMPILER_VERSION VERSION_LESS 16))
    message(FATAL_ERROR "Yonder needs GCC 16 or later, and ${CMAKE_C_COMPILER} is "
            "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}. Run `make clean`, and set CC.")
endif()

option(YONDER_TESTS "Build the tests" OFF)
option(YONDER_STRICT "Treat warnings as errors" OFF)
set(YONDER_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g") # our assertions are cheap, and stay on
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE XXH_INLINE_ALL YD_VERSION="${PROJECT_VERSION}")
add_compile_options(
    -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes
    -Wmissing-prototypes -Wvla -Wundef -Wwrite-strings $<$<BOOL:${YONDER_STRICT}>:-Werror>)
if(YONDER_SANITIZE)
    add_compile_options(-fsanitize=${YONDER_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer -O1)
    add_link_options(-fsanitize=${YONDER_SANITIZE})
endif()
if(YONDER_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link -Wno-enum-float-conversion)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CORE_LIBRARIES REQUIRED IMPORTED_TARGET
                  sqlite3 libzstd libdeflate libxxhash spng inih cglm jansson hogweed nettle gmp
                  libturbojpeg libopenjp2>=2.5 stb zlib expat)
pkg_check_modules(GL_LIBRARIES REQUIRED IMPORTED_TARGET epoxy)
pkg_check_modules(APP_LIBRARIES REQUIRED IMPORTED_TARGET sdl2 SDL2_ttf)
set(font_folders PATHS /usr/share/fonts PATH_SUFFIXES
    truetype/dejavu dejavu dejavu-sans-fonts dejavu-sans-mono-fonts TTF truetype)
find_file(YONDER_TEXT_FONT DejaVuSans.ttf REQUIRED ${font_folders})
find_file(YONDER_MONOSPACED_FONT DejaVuSansMono.ttf REQUIRED ${font_folders})

function(find_sources variable)
    list(TRANSFORM ARGN REPLACE "(.+)" "src/\\1/*.c" OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Everything from blocks to draw lists. It knows no GL and no window.
find_sources(core_sources base terrain luanti region predict bake looks sound net store far goanna play sources serve gate mesh view map)
add_library(yonder_core STATIC ${core_sources})
target_include_directories(yonder_core PUBLIC src)
target_link_libraries(yonder_core PUBLIC PkgConfig::CORE_LIBRARIES Threads::Threads m)
include(cmake/loaded.cmake)
include(cmake/guests.cmake)

include(cmake/shaders.cmake)
find_sources(render_sources render instruments)
embed_shaders(shader_sources)
add_library(yonder_render STATIC ${render_sources} ${shader_sources})
target_link_libraries(yonder_render PUBLIC yonder_core PkgConfig::GL_LIBRARIES)

find_sources(app_sources app)
add_executable(yonder ${app_sources})
target_compile_definitions(yonder PRIVATE YD_FONT_PATH="${YONDER_TEXT_FONT}"
                           YD_MONOSPACED_FONT_PATH="${YONDER_MONOSPACED_FONT}")
target_link_libraries(yonder PRIVATE yonder_render PkgConfig::APP_LIBRARIES)

include(cmake/share.cmake)

if(YONDER_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
