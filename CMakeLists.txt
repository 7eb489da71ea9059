cmake_minimum_required(VERSION 4.4)
project(Yonder VERSION 0.1.0 LANGUAGES C)

option(YONDER_FUZZ "Build the fuzz targets, which need Clang for its libFuzzer" OFF)
if(NOT YONDER_FUZZ AND
   (NOT CMAKE_C_COMPILER_ID STREQUAL "GNU" OR CMAKE_C_COMPILER_VERSION VERSION_LESS 16))
    message(FATAL_ERROR "Yonder needs GCC 16 or later, and ${CMAKE_C_COMPILER} is "
            "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}. Run `make clean`, and set CC.")
endif()

option(YONDER_GRAPHICS "Build the commands that need OpenGL, a window or sound" ON)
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

function(find_sources variable)
    list(TRANSFORM ARGN REPLACE "(.+)" "src/\\1/*.c" OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Everything from blocks to draw lists. It knows no GL and no window.
find_sources(core_sources base terrain luanti region predict bake looks net store far goanna play sources serve gate mesh view map)
add_library(yonder_core STATIC ${core_sources})
target_include_directories(yonder_core PUBLIC src)
target_link_libraries(yonder_core PUBLIC PkgConfig::CORE_LIBRARIES Threads::Threads m)
# libyonder takes from it only the functions that it needs, and shows none of them.
set_target_properties(yonder_core PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_compile_options(yonder_core PRIVATE -ffunction-sections -fdata-sections)
include(cmake/loaded.cmake)
include(cmake/guests.cmake)

if(YONDER_GRAPHICS)
    include(cmake/graphics.cmake)
else()
    include(cmake/server.cmake)
endif()
include(cmake/library.cmake)
include(cmake/install.cmake)
include(cmake/share.cmake)

if(YONDER_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
