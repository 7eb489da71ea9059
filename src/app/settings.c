#include "app/settings.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_CHOICES = 3, MAX_STEPS = 12 };

static const char FOLLOWS_TIER[] = "auto";

typedef struct entry {
    const char *name, *label;
    double usual;
    const char *choices[MAX_CHOICES]; /* or else it is a number */
    double least, most;
    double steps[MAX_STEPS]; /* what the panel offers, rising */
} entry;

/* clang-format off */
static const entry entries[YD_SET_FIRST_KEY] = {
    [YD_SET_QUALITY] = {"quality", "Quality", YD_MEDIUM_TIER, .choices = {"low", "medium", "high"}},
    [YD_SET_FAR] = {"far", "Distance, in nodes", NAN, .least = 1, .most = 1e6,
                    .steps = {256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536}},
    [YD_SET_DETAIL] = {"detail", "Largest cell, in pixels", NAN, .most = 256,
                       .steps = {1, 1.5, 2, 3, 4, 6, 8, 12, 16}},
    [YD_SET_SHADOWS] = {"shadows", "Shadows", NAN, .choices = {"off", "coarse", "fine"}},
    [YD_SET_AMBIENT_OCCLUSION] = {"ambient_occlusion", "Ambient occlusion", NAN,
                                  .choices = {"off", "on"}},
    [YD_SET_CULLING] = {"culling", "Occlusion culling", true, .choices = {"off", "on"}},
    [YD_SET_GATE_FAR] = {"gate_far", "Gates' distance, in nodes", 8192, .least = 1, .most = 1e6,
                         .steps = {128, 256, 512, 1024, 2048, 4096, 8192, 16384}},
    [YD_SET_GATE_DETAIL] = {"gate_detail", "Gates' error, in pixels", 1, .most = 256,
                            .steps = {0, 0.25, 0.5, 1, 2, 4}},
    [YD_SET_FOV] = {"fov", "Field of view", 72, .least = 1, .most = 170,
                    .steps = {20, 30, 40, 50, 60, 66, 72, 80, 90, 100, 110, 120}},
    [YD_SET_MOUSE_SPEED] = {"mouse_speed", "Mouse speed", 1, .least = 0.01, .most = 100,
                            .steps = {0.1, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4}},
    [YD_SET_INTERFACE_SCALE] = {"interface_scale", "Size of text and HUD", 1, .least = 0.5,
                                .most = 4, .steps = {0.75, 1, 1.25, 1.5, 2, 3}},
    [YD_SET_VSYNC] = {"vsync", "Vsync", true, .choices = {"off", "on"}},
    [YD_SET_FRAME_CAP] = {"frame_cap", "Frames a second, at most", 0, .most = 1000,
                          .steps = {0, 15, 30, 60, 90, 120, 144, 240}},
    [YD_SET_FULL_SCREEN] = {"full_screen", "Full screen", false, .choices = {"off", "on"}},
    [YD_SET_MINIMAP] = {"minimap", "Minimap", true, .choices = {"off", "on"}},
    [YD_SET_MINIMAP_SCALE] = {"minimap_scale", "Minimap, nodes a pixel", 2, .least = 0.25,
                              .most = 64, .steps = {0.25, 0.5, 1, 2, 4, 8, 16, 32, 64}},
    [YD_SET_PBR] = {"pbr", "PBR in the terrain panel", false, .choices = {"off", "on"}},
    [YD_SET_VOLUME] = {"volume", "Volume", 0.8, .most = 1,
                       .steps = {0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1}},
    [YD_SET_TEXTURE_PACK] = {.name = "texture_pack", .label = "Texture pack"},
};
/* clang-format on */

static bool is_part_of_tier(yd_setting setting) {
    return !yd_setting_is_key(setting) && isnan(entries[setting].usual);
}

const char *yd_setting_name(yd_setting setting) {
    return yd_setting_is_key(setting) ? yd_actions[yd_setting_action(setting)].name
                                      : entries[setting].name;
}

const char *yd_setting_label(yd_setting setting) {
    return yd_setting_is_key(setting) ? yd_actions[yd_setting_action(setting)].label
                                      : entries[setting].label;
}

bool yd_setting_is_choice(yd_setting setting) {
    return !yd_setting_is_key(setting) && entries[setting].choices[0];
}

const char *yd_setting_choice(yd_setting setting, size_t index) {
    return index < MAX_CHOICES ? entries[setting].choices[index] : nullptr;
}

yd_settings yd_settings_create(void) {
    yd_settings settings = {};
    for (size_t i = 0; i < YD_COUNT(settings.values); i++) {
        settings.values[i] = entries[i].usual;
    }
    for (size_t i = 0; i < YD_COUNT(settings.keys); i++) {
        settings.keys[i] = yd_actions[i].usual;
    }
    return settings;
}

/* What is in force */

bool yd_settings_follows_tier(const yd_settings *settings, yd_setting setting) {
    return is_part_of_tier(setting) && isnan(settings->values[setting]);
}

double yd_settings_get(const yd_settings *settings, yd_setting setting) {
    yd_quality tier = yd_tier_quality((yd_tier)settings->values[YD_SET_QUALITY]);
    const double parts[YD_COUNT(settings->values)] = {
        [YD_SET_FAR] = tier.far_nodes,
        [YD_SET_DETAIL] = tier.detail_pixels,
        [YD_SET_SHADOWS] = tier.shadows,
        [YD_SET_AMBIENT_OCCLUSION] = tier.ambient_occlusion,
    };
    return yd_settings_follows_tier(settings, setting) ? parts[setting] : settings->values[setting];
}

yd_quality yd_settings_quality(const yd_settings *settings) {
    yd_quality tier = yd_tier_quality((yd_tier)(int)settings->values[YD_SET_QUALITY]);
    return (yd_quality){
        .far_nodes = yd_settings_get(settings, YD_SET_FAR),
        .follows_grant = tier.follows_grant && yd_settings_follows_tier(settings, YD_SET_FAR),
        .detail_pixels = yd_settings_get(settings, YD_SET_DETAIL),
        .shadows = (yd_shadow_quality)(int)yd_settings_get(settings, YD_SET_SHADOWS),
        .ambient_occlusion = yd_settings_get(settings, YD_SET_AMBIENT_OCCLUSION) != 0,
        .culling = yd_settings_get(settings, YD_SET_CULLING) != 0,
        .simple_materials = tier.simple_materials,
        .gate_nodes = yd_settings_get(settings, YD_SET_GATE_FAR),
        .gate_detail_pixels = yd_settings_get(settings, YD_SET_GATE_DETAIL),
    };
}

/* As text */

static char *text_of_value(const yd_settings *settings, yd_setting setting) {
    double value = yd_settings_get(settings, setting);
    return yd_setting_is_choice(setting) ? yd_format("%s", entries[setting].choices[(int)value])
                                         : yd_format("%.10g", value);
}

char *yd_settings_text(const yd_settings *settings, yd_setting setting) {
    if (yd_setting_is_key(setting)) {
        return yd_binding_text(&settings->keys[yd_setting_action(setting)]);
    }
    if (setting == YD_SET_TEXTURE_PACK) {
        return yd_format("%s", settings->texture_pack);
    }
    return yd_settings_follows_tier(settings, setting) ? yd_format("%s", FOLLOWS_TIER)
                                                       : text_of_value(settings, setting);
}

char *yd_settings_caption(const yd_settings *settings, yd_setting setting) {
    if (yd_setting_is_key(setting)) {
        return yd_binding_caption(&settings->keys[yd_setting_action(setting)]);
    }
    if (setting == YD_SET_TEXTURE_PACK) {
        return yd_format("%s", settings->texture_pack[0] ? settings->texture_pack : "none");
    }
    bool uncapped = setting == YD_SET_FRAME_CAP && settings->values[setting] == 0;
    return uncapped ? yd_format("no limit") : text_of_value(settings, setting);
}

static int choice_count(const entry *of) { return of->choices[2] ? 3 : 2; }

static bool parse_choice(const entry *of, const char *text, double *value, yd_error *error) {
    static const char *const other_words[2][3] = {{"false", "no", "0"}, {"true", "yes", "1"}};
    bool is_switch = choice_count(of) == 2;
    for (int choice = 0; choice < choice_count(of); choice++) {
        bool found = strcasecmp(text, of->choices[choice]) == 0;
        for (size_t i = 0; is_switch && i < YD_COUNT(other_words[0]); i++) {
            found |= strcasecmp(text, other_words[choice][i]) == 0;
        }
        if (found) {
            *value = choice;
            return true;
        }
    }
    return is_switch ? yd_fail(error, "takes on or off, not \"%s\"", text)
                     : yd_fail(error, "takes %s, %s or %s, not \"%s\"", of->choices[0],
                               of->choices[1], of->choices[2], text);
}

static bool parse_number(const entry *of, const char *text, double *value, yd_error *error) {
    double number = 0;
    if (!yd_parse_number(text, &number) || number < of->least || number > of->most) {
        return yd_fail(error, "takes a number from %.10g to %.10g, not \"%s\"", of->least, of->most,
                       text);
    }
    *value = number;
    return true;
}

static bool parse_texture_pack(yd_settings *settings, const char *text, yd_error *error) {
    if (strlen(text) >= sizeof settings->texture_pack) {
        return yd_fail(error, "takes a name or a folder, and this is too long for either");
    }
    memcpy(settings->texture_pack, text, strlen(text) + 1);
    return true;
}

bool yd_settings_parse(yd_settings *settings, yd_setting setting, const char *text,
                       yd_error *error) {
    if (yd_setting_is_key(setting)) {
        return yd_binding_parse(text, &settings->keys[yd_setting_action(setting)]) ||
               yd_fail(error,
                       "takes a key such as W, Left Shift, Mouse Right, F2 or F12, or none, "
                       "not \"%s\"",
                       text);
    }
    if (setting == YD_SET_TEXTURE_PACK) {
        return parse_texture_pack(settings, text, error);
    }
    double *value = &settings->values[setting];
    if (is_part_of_tier(setting) && strcasecmp(text, FOLLOWS_TIER) == 0) {
        *value = NAN;
        return true;
    }
    return yd_setting_is_choice(setting) ? parse_choice(&entries[setting], text, value, error)
                                         : parse_number(&entries[setting], text, value, error);
}

void yd_settings_follow_tier(yd_settings *settings) {
    for (yd_setting part = YD_SET_FAR; is_part_of_tier(part); part++) {
        settings->values[part] = NAN;
    }
}

static bool is_used_by_another(const yd_settings *settings, yd_action action, yd_input input) {
    for (yd_action other = 0; other < YD_ACTION_COUNT; other++) {
        if (other != action && yd_action_windows(other) & yd_action_windows(action) &&
            yd_binding_has(&settings->keys[other], input)) {
            return true;
        }
    }
    return false;
}

void yd_settings_yield_new_keys(yd_settings *settings) {
    static const yd_action newer[] = {YD_DO_MAP,      YD_DO_MINIMAP,       YD_DO_ZOOM_IN,
                                      YD_DO_ZOOM_OUT, YD_DO_TERRAIN_PANEL, YD_DO_BOOKMARKS,
                                      YD_DO_GATE};
    for (size_t i = 0; i < YD_COUNT(newer); i++) {
        yd_action action = newer[i];
        yd_binding *binding = &settings->keys[action];
        yd_input usual = yd_actions[action].usual.inputs[0];
        if (binding->inputs[0] == usual && is_used_by_another(settings, action, usual)) {
            *binding = (yd_binding){{binding->inputs[1]}};
        }
    }
}

/* The user's changes */

static void change(yd_settings *settings, yd_setting setting, double value) {
    settings->values[setting] = value;
    settings->unsaved[setting] = true;
    for (yd_setting part = YD_SET_FAR; setting == YD_SET_QUALITY && is_part_of_tier(part); part++) {
        change(settings, part, NAN);
    }
}

/* The value itself if there is no step beyond it. */
static double step_beyond(const entry *of, double value, int way) {
    double below = value;
    for (int i = 0; i < MAX_STEPS && (i == 0 || of->steps[i] > 0); i++) {
        if (way > 0 && of->steps[i] > value) {
            return of->steps[i];
        }
        below = of->steps[i] < value ? of->steps[i] : below;
    }
    return way < 0 ? below : value;
}

void yd_settings_step(yd_settings *settings, yd_setting setting, int way) {
    const entry *of = &entries[setting];
    double value = yd_settings_get(settings, setting);
    int count = choice_count(of);
    change(settings, setting,
           yd_setting_is_choice(setting) ? ((int)value + way + count) % count
                                         : step_beyond(of, value, way));
}

/* Returns the action that lost it, or else `taker`. */
static yd_action take_input(yd_settings *settings, yd_action taker, yd_input input) {
    yd_action loser = taker;
    for (yd_action other = 0; other < YD_ACTION_COUNT; other++) {
        yd_binding *binding = &settings->keys[other];
        if (other != taker && yd_action_windows(other) & yd_action_windows(taker) &&
            yd_binding_has(binding, input)) {
            yd_input kept = binding->inputs[binding->inputs[0] == input];
            *binding = (yd_binding){{kept == input ? 0 : kept}};
            settings->unsaved[YD_SET_FIRST_KEY + other] = true;
            loser = other;
        }
    }
    return loser;
}

yd_action yd_settings_bind(yd_settings *settings, yd_action action, yd_input input) {
    settings->keys[action] = (yd_binding){{input}};
    settings->unsaved[YD_SET_FIRST_KEY + action] = true;
    return take_input(settings, action, input);
}

void yd_settings_reset(yd_settings *settings, yd_setting setting) {
    settings->unsaved[setting] = true;
    if (yd_setting_is_key(setting)) {
        yd_action action = yd_setting_action(setting);
        settings->keys[action] = yd_actions[action].usual;
        for (int i = 0; i < YD_INPUTS_PER_ACTION; i++) {
            take_input(settings, action, settings->keys[action].inputs[i]);
        }
    } else if (setting == YD_SET_TEXTURE_PACK) {
        settings->texture_pack[0] = '\0';
    } else {
        change(settings, setting, entries[setting].usual);
    }
}
