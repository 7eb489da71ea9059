# Builds the examples against an installed libyonder. With -DKIND=static they use the static one.
cmake_minimum_required(VERSION 4.4)
project(YonderExamples LANGUAGES C)

set(KIND shared CACHE STRING "shared or static")
find_package(Yonder 0.1 REQUIRED)

foreach(example blocks_to_obj fly_over)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE Yonder::${KIND})
endforeach()
