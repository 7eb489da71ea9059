# The program with only the commands that need no graphics and no sound. src/commands/server
# stands in for the rest, and the linker drops the functions that only they would call.

set(server_sources
    app/arguments app/bench_scenes app/command_table app/help app/help_completion app/numbering
    app/open app/option_table app/options app/progress_bar app/settings app/spare_cache app/stats
    commands/bake commands/describe commands/index commands/main commands/map commands/map_folder
    commands/outputs commands/serve commands/server/absent commands/store)
list(TRANSFORM server_sources REPLACE "(.+)" "src/\\1.c")
add_executable(yonder ${server_sources})
target_compile_options(yonder PRIVATE -ffunction-sections -fdata-sections)
target_link_options(yonder PRIVATE LINKER:--gc-sections)
target_link_libraries(yonder PRIVATE yonder_core)
