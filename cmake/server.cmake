# The program with only the commands that need no graphics and no sound. src/app/server stands in
# for the rest, and the linker drops the functions that only they would call.

set(server_sources
    arguments bake bench_scenes command_table describe help help_completion index main map map_folder
    numbering open option_table options outputs progress_bar serve settings spare_cache stats store
    server/absent)
list(TRANSFORM server_sources REPLACE "(.+)" "src/app/\\1.c")
add_executable(yonder ${server_sources})
target_compile_options(yonder PRIVATE -ffunction-sections -fdata-sections)
target_link_options(yonder PRIVATE LINKER:--gc-sections)
target_link_libraries(yonder PRIVATE yonder_core)
