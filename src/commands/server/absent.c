/* What the build for servers links in place of the renderer, the window and sound. */
#include "commands/commands.h"
#include "sound/sound.h"

static bool refuse(const yd_options *, yd_error *error) {
    return yd_fail(error,
                   "this Yonder was built for a server, with no graphics, and has only index, "
                   "serve, map, bake and store; `make` builds the whole program");
}

#define REFUSED(command) [[gnu::alias("refuse")]] bool command(const yd_options *, yd_error *)

REFUSED(yd_run_demo);
REFUSED(yd_run_view);
REFUSED(yd_run_play);
REFUSED(yd_run_render);
REFUSED(yd_run_bench);
REFUSED(yd_run_field);
REFUSED(yd_run_chart);

bool yd_can_run_picker(void) { return false; }

bool yd_run_picker(yd_error *error) { return refuse(nullptr, error); }

void yd_sound_hush(void) {}

/* No option sets a key, and none of these commands reads the settings file. */

const yd_action_entry yd_actions[YD_ACTION_COUNT] = {};

bool yd_binding_parse(const char *, yd_binding *) { return false; }
