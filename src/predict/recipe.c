#include "base/numbers.h"
#include "predict/recipe_making.h"

#include <ctype.h>
#include <errno.h>

typedef struct setting {
    char *name;
    char *flag; /* which of that setting's; empty for a number, and NOISE for a noise */
    float number;
    yd_noise noise;
} setting;

static const char NOISE[] = "{}";

struct yd_recipe_settings {
    YD_ARRAY(setting) list;
    uint64_t unseeded_digest;
};

yd_recipe *yd_recipe_create(uint64_t digest) {
    yd_recipe *recipe = YD_NEW(yd_recipe, 1);
    recipe->settings = YD_NEW(struct yd_recipe_settings, 1);
    recipe->settings->unseeded_digest = digest;
    yd_recipe_add_node(recipe, (yd_recipe_node){.name = yd_format("air"),
                                                .drawtype = YD_DRAW_AIRLIKE,
                                                .is_ground_content = true});
    yd_recipe_add_node(recipe,
                       (yd_recipe_node){.name = yd_format("ignore"), .drawtype = YD_DRAW_AIRLIKE});
    return recipe;
}

yd_node_id yd_recipe_add_node(yd_recipe *recipe, yd_recipe_node node) {
    YD_PUSH(recipe->nodes, node);
    return (yd_node_id)(recipe->nodes.count - 1);
}

static void destroy_decoration(yd_decoration *decoration) {
    free(decoration->name);
    free(decoration->place_on.items);
    free(decoration->spawn_by.items);
    free(decoration->biomes.items);
    free(decoration->simple.nodes.items);
    free(decoration->schematic.slice_chances);
    free(decoration->schematic.nodes);
}

static void destroy_settings(struct yd_recipe_settings *settings) {
    for (size_t i = 0; i < settings->list.count; i++) {
        free(settings->list.items[i].name);
        free(settings->list.items[i].flag);
    }
    free(settings->list.items);
    free(settings);
}

void yd_recipe_destroy(yd_recipe *recipe) {
    if (!recipe) {
        return;
    }
    for (size_t i = 0; i < recipe->nodes.count; i++) {
        free(recipe->nodes.items[i].name);
    }
    for (size_t i = 0; i < recipe->biomes.count; i++) {
        free(recipe->biomes.items[i].name);
    }
    for (size_t i = 0; i < recipe->decorations.count; i++) {
        destroy_decoration(&recipe->decorations.items[i]);
    }
    destroy_settings(recipe->settings);
    free(recipe->nodes.items);
    free(recipe->biomes.items);
    free(recipe->decorations.items);
    free(recipe->game);
    free(recipe->mapgen);
    free(recipe->obstacle);
    free(recipe);
}

/* The seed */

void yd_recipe_set_seed(yd_recipe *recipe, uint64_t seed) {
    recipe->seed = seed;
    recipe->digest = yd_scatter(yd_scatter(seed) ^ recipe->settings->unseeded_digest);
}

bool yd_parse_seed(const char *text, uint64_t *seed) {
    bool is_signed = text[0] == '-' || text[0] == '+';
    char *end = nullptr;
    errno = 0;
    *seed = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    return isdigit((unsigned char)text[is_signed]) && *end == '\0' && errno == 0;
}

/* Settings */

static void add(yd_recipe *recipe, const char *name, const char *flag, setting value) {
    value.name = yd_format("%s", name);
    value.flag = yd_format("%s", flag);
    YD_PUSH(recipe->settings->list, value);
}

void yd_recipe_set_number(yd_recipe *recipe, const char *name, float number) {
    add(recipe, name, "", (setting){.number = number});
}

void yd_recipe_set_noise(yd_recipe *recipe, const char *name, yd_noise noise) {
    add(recipe, name, NOISE, (setting){.noise = noise});
}

void yd_recipe_set_flag(yd_recipe *recipe, const char *name, const char *flag, bool is_set) {
    add(recipe, name, flag, (setting){.number = is_set});
}

/* The last that was set, or null. */
static const setting *find(const yd_recipe *recipe, const char *name, const char *flag) {
    for (size_t i = recipe->settings->list.count; i > 0; i--) {
        const setting *each = &recipe->settings->list.items[i - 1];
        if (strcmp(each->name, name) == 0 && strcmp(each->flag, flag) == 0) {
            return each;
        }
    }
    return nullptr;
}

float yd_recipe_number(const yd_recipe *recipe, const char *name, float otherwise) {
    const setting *found = find(recipe, name, "");
    return found ? found->number : otherwise;
}

yd_noise yd_recipe_noise(const yd_recipe *recipe, const char *name, yd_noise otherwise) {
    const setting *found = find(recipe, name, NOISE);
    return found ? found->noise : otherwise;
}

bool yd_recipe_flag(const yd_recipe *recipe, const char *name, const char *flag, bool otherwise) {
    const setting *found = find(recipe, name, flag);
    return found ? found->number != 0 : otherwise;
}
