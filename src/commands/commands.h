/* commands.h: what each command does. There is a file for each. */
#ifndef YD_COMMANDS_H
#define YD_COMMANDS_H

#include "app/options.h"

[[nodiscard]] bool yd_run_demo(const yd_options *options, yd_error *error);
[[nodiscard]] bool yd_run_view(const yd_options *options,
                               yd_error *error); /* and join, which is its live kind */
[[nodiscard]] bool yd_run_play(const yd_options *options, yd_error *error);
[[nodiscard]] bool yd_run_store(const yd_options *options, yd_error *error);
[[nodiscard]] bool yd_run_render(const yd_options *options, yd_error *error);
[[nodiscard]] bool yd_run_map(const yd_options *options, yd_error *error);
[[nodiscard]] bool yd_run_index(const yd_options *options, yd_error *error);
[[nodiscard]] bool yd_run_serve(const yd_options *options, yd_error *error);
[[nodiscard]] bool yd_run_bake(const yd_options *options, yd_error *error);
[[nodiscard]] bool yd_run_bench(const yd_options *options, yd_error *error);
[[nodiscard]] bool yd_run_field(const yd_options *options, yd_error *error);
[[nodiscard]] bool yd_run_chart(const yd_options *options, yd_error *error);
[[nodiscard]] bool yd_run_describe(const yd_options *options, yd_error *error);

/* What is done with no command at all, if there is a display. */
bool yd_can_run_picker(void);
[[nodiscard]] bool yd_run_picker(yd_error *error);

#endif
