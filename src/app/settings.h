/* settings.h: what a user may choose and keep. The settings file, the settings panel and the
 * command line all go through here, so they take the same values. */
#ifndef YD_SETTINGS_H
#define YD_SETTINGS_H

#include "app/keys.h"
#include "base/error.h"
#include "view/quality.h"

#include <limits.h>
#include <stddef.h>

/* Those before the texture pack are numbers, or choices that are numbered from 0. */
typedef int yd_setting;
enum {
    YD_SET_QUALITY,
    YD_SET_FAR,
    YD_SET_DETAIL,
    YD_SET_SHADOWS,
    YD_SET_AMBIENT_OCCLUSION,
    YD_SET_CULLING,
    YD_SET_GATE_FAR,
    YD_SET_GATE_DETAIL,
    YD_SET_FOV,
    YD_SET_MOUSE_SPEED,
    YD_SET_INTERFACE_SCALE,
    YD_SET_VSYNC,
    YD_SET_FRAME_CAP,
    YD_SET_FULL_SCREEN,
    YD_SET_MINIMAP,
    YD_SET_MINIMAP_SCALE,
    YD_SET_PBR,
    YD_SET_VOLUME,
    YD_SET_TEXTURE_PACK,
    YD_SET_FIRST_KEY, /* and then one for each action */
};
constexpr int YD_SETTING_COUNT = YD_SET_FIRST_KEY + YD_ACTION_COUNT;

typedef struct yd_settings {
    double values[YD_SET_TEXTURE_PACK]; /* NAN for a part of the quality that follows the tier */
    char texture_pack[PATH_MAX];        /* empty for none */
    yd_binding keys[YD_ACTION_COUNT];
    bool unsaved[YD_SETTING_COUNT];
} yd_settings;

/* The defaults. */
yd_settings yd_settings_create(void);

const char *yd_setting_name(yd_setting setting);  /* in the file */
const char *yd_setting_label(yd_setting setting); /* in the panel */
bool yd_setting_is_choice(yd_setting setting);
const char *yd_setting_choice(yd_setting setting, size_t index); /* null past the last */

static inline bool yd_setting_is_key(yd_setting setting) { return setting >= YD_SET_FIRST_KEY; }

static inline yd_action yd_setting_action(yd_setting setting) { return setting - YD_SET_FIRST_KEY; }

/* The number that is in force, be it the setting's own or the tier's. */
double yd_settings_get(const yd_settings *settings, yd_setting setting);
yd_quality yd_settings_quality(const yd_settings *settings);
bool yd_settings_follows_tier(const yd_settings *settings, yd_setting setting);

/* The first is as the file has it, and the second as it is shown. Release both with free(). */
char *yd_settings_text(const yd_settings *settings, yd_setting setting);
char *yd_settings_caption(const yd_settings *settings, yd_setting setting);

/* These two leave `unsaved` as it is. A refusal reads on from the setting's name. */
[[nodiscard]] bool yd_settings_parse(yd_settings *settings, yd_setting setting, const char *text,
                                     yd_error *error);
void yd_settings_follow_tier(yd_settings *settings);

/* Some keys are newer than some users' files, so they give way to any other use of theirs. */
void yd_settings_yield_new_keys(yd_settings *settings);

/* The rest are the user's changes, which are to be saved. */

/* To the next usual value up (1) or down (-1). Choices go round. */
void yd_settings_step(yd_settings *settings, yd_setting setting, int way);

void yd_settings_reset(yd_settings *settings, yd_setting setting);

/* Takes the input from any action that it would clash with. Returns the last of those, or else
 * the action itself. */
yd_action yd_settings_bind(yd_settings *settings, yd_action action, yd_input input);

#endif
