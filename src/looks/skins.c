/* Looking up takes no lock: a skin is complete before a slot points to it. The arrays have their
 * final size, and cost memory only where touched. */
#include "looks/skins.h"

#include "base/table.h"
#include "looks/model.h"
#include "looks/tailor.h"
#include "terrain/key.h"

#include <pthread.h>
#include <stdatomic.h>

enum { PARAM2_VALUES = 256, BRIGHTEST_LAMP = 14 };

typedef struct variants {
    _Atomic(const yd_skin *) by_param2[PARAM2_VALUES];
} variants;

struct yd_skins {
    yd_skins_desc desc;
    yd_atlas *atlas;
    _Atomic(variants *) by_name[YD_MAX_NAMES + 1];
    atomic_int row_count;
    yd_row rows[YD_MAX_ROWS];

    pthread_mutex_t making; /* guards the rest, and all changes to the above */
    yd_mixer *mixer;
    yd_table rows_by_content, rows_under_sheets;
    yd_table models; /* by a hash of the name; null if it is broken */
    YD_ARRAY(yd_skin *) made;
};

/* Equal rows get one number, so that their faces merge. Past the limit, all are dark. */
static uint16_t number_row(yd_skins *skins, const yd_row *row) {
    uint64_t key = yd_key_of_text((yd_string){(const char *)row, sizeof *row});
    yd_row *found = yd_table_get(&skins->rows_by_content, key);
    if (!found && skins->row_count < YD_MAX_ROWS) {
        found = &skins->rows[skins->row_count];
        *found = *row;
        skins->row_count++;
        yd_table_put(&skins->rows_by_content, key, found);
    }
    return found ? (uint16_t)(found - skins->rows) : YD_DARKNESS_ROW;
}

static const yd_facets *model_of(yd_skins *skins, yd_string name) {
    uint64_t key = yd_key_of_text(name);
    if (yd_table_has(&skins->models, key)) {
        return yd_table_get(&skins->models, key);
    }
    yd_finder finder = yd_assets_finder(skins->desc.assets);
    yd_facets *model = YD_NEW(yd_facets, 1);
    yd_bytes file = {};
    yd_error error;
    bool found =
        finder.load(finder.context, name, &file) || yd_fail(&error, "there is no such file");
    if (!found || !yd_model_read(name, yd_string_of_bytes(&file), model, &error)) {
        yd_log("the model \"%.*s\" is drawn as a cube: %s", YD_SHOWN(name), error.message);
        free(model->items);
        free(model);
        model = nullptr;
    }
    free(file.items);
    yd_table_put(&skins->models, key, model);
    return model;
}

static yd_skin make_plain(yd_skins *skins, yd_look look, uint16_t stand_in, yd_material label) {
    const yd_paint *paint = yd_mix_plain_paint(skins->mixer, look);
    yd_row row = {.label = label};
    for (int slot = 0; slot < YD_SLOTS; slot++) {
        row.paints[slot] = paint;
    }
    const yd_nodes *nodes = yd_skins_nodes(skins);
    return (yd_skin){
        .cube_row = number_row(skins, &row),
        .clear = look.finish == YD_WATER && !skins->desc.plain,
        .casts_ambient_shade = look.finish == YD_MATT,
        .glow = look.finish == YD_GLOWING ? BRIGHTEST_LAMP : 0,
        .footprint = {YD_WHOLE_EXTENT, YD_WHOLE_EXTENT},
        .colour = {paint->mean[0], paint->mean[1], paint->mean[2]},
        .def = nodes ? yd_nodes_get(nodes, stand_in) : nullptr,
    };
}

static yd_skin make_defined(yd_skins *skins, const yd_node_def *def, uint8_t param2) {
    yd_skin skin = {.def = def, .param2 = param2};
    if (def->drawtype == YD_DRAW_MESH) {
        skin.model = model_of(skins, def->model);
    }
    yd_row cube = {};
    yd_row facets = {};
    yd_tailor_skin(skins->mixer, yd_skins_nodes(skins), &skin, &cube, &facets);
    skin.cube_row = number_row(skins, &cube);
    skin.facet_row = skin.shaping == YD_NEVER_SHAPED ? 0 : number_row(skins, &facets);
    return skin;
}

static yd_skin make(yd_skins *skins, yd_material material) {
    const yd_skins_desc *desc = &skins->desc;
    if (yd_material_name(material) == 0) {
        return make_plain(skins, (yd_look){{YD_GLOOM.r, YD_GLOOM.g, YD_GLOOM.b}, YD_EVEN},
                          YD_AIR_ID, 0);
    }
    yd_string name = yd_names_text(desc->names, yd_material_name(material));
    const yd_node_def *def = desc->assets ? yd_assets_node(desc->assets, name) : nullptr;
    if (def) {
        return make_defined(skins, def, yd_material_param2(material));
    }
    yd_material label = desc->label_of ? desc->label_of(desc->context, material) : 0;
    return make_plain(skins, desc->look_of(desc->context, name), YD_UNKNOWN_ID, label);
}

const yd_skin *yd_skins_find(const yd_skins *skins, yd_material material) {
    const variants *named = skins->by_name[yd_material_name(material)];
    return named ? named->by_param2[yd_material_param2(material)] : nullptr;
}

const yd_skin *yd_skins_get(yd_skins *skins, yd_material material) {
    const yd_skin *found = yd_skins_find(skins, material);
    if (found) {
        return found;
    }
    pthread_mutex_lock(&skins->making);
    if (!yd_skins_find(skins, material)) {
        yd_skin *skin = YD_NEW(yd_skin, 1);
        *skin = make(skins, material);
        YD_PUSH(skins->made, skin);
        uint16_t name = yd_material_name(material);
        variants *named = skins->by_name[name];
        named = named ? named : YD_NEW(variants, 1);
        named->by_param2[yd_material_param2(material)] = skin;
        skins->by_name[name] = named;
    }
    pthread_mutex_unlock(&skins->making);
    return yd_skins_find(skins, material);
}

uint16_t yd_skins_row_under_sheet(yd_skins *skins, uint16_t cube_row, uint16_t sheet_row) {
    uint64_t key = (uint64_t)sheet_row << 16 | cube_row;
    pthread_mutex_lock(&skins->making);
    const yd_row *found = yd_table_get(&skins->rows_under_sheets, key);
    if (!found) {
        const float *rim = skins->rows[sheet_row].paints[YD_UP]->mean;
        yd_row row = skins->rows[cube_row];
        for (int side = 0; side < YD_SIDES; side++) {
            if (yd_side_axis(side) != YD_Y) {
                row.paints[side] = yd_mix_rimmed_paint(skins->mixer, row.paints[side], rim);
            }
        }
        yd_row *made = &skins->rows[number_row(skins, &row)];
        yd_table_put(&skins->rows_under_sheets, key, made);
        found = made;
    }
    pthread_mutex_unlock(&skins->making);
    return (uint16_t)(found - skins->rows);
}

yd_skins *yd_skins_create(const yd_skins_desc *desc) {
    yd_skins *skins = YD_NEW(yd_skins, 1);
    skins->desc = *desc;
    skins->atlas = yd_atlas_create();
    skins->mixer = yd_mixer_create(skins->atlas,
                                   desc->assets ? yd_assets_finder(desc->assets) : (yd_finder){});
    pthread_mutex_init(&skins->making, nullptr);
    yd_skins_get(skins, 0); /* which takes YD_DARKNESS_ROW */
    return skins;
}

void yd_skins_destroy(yd_skins *skins) {
    if (!skins) {
        return;
    }
    for (size_t i = 0; i < skins->models.capacity; i++) {
        yd_facets *model = skins->models.entries[i].value;
        free(model ? model->items : nullptr);
    }
    for (size_t i = 0; i < skins->made.count; i++) {
        free(skins->made.items[i]);
    }
    for (int name = 0; name <= yd_names_count(skins->desc.names); name++) {
        free(skins->by_name[name]);
    }
    free(skins->made.items);
    yd_table_free_values(&skins->models);
    yd_table_clear(&skins->rows_by_content);
    yd_table_clear(&skins->rows_under_sheets);
    yd_mixer_destroy(skins->mixer);
    yd_atlas_destroy(skins->atlas);
    pthread_mutex_destroy(&skins->making);
    free(skins);
}

const yd_assets *yd_skins_assets(const yd_skins *skins) { return skins->desc.assets; }

const yd_nodes *yd_skins_nodes(const yd_skins *skins) {
    return skins->desc.assets ? yd_assets_nodes(skins->desc.assets) : nullptr;
}

int yd_skins_row_count(const yd_skins *skins) { return skins->row_count; }

const yd_row *yd_skins_row(const yd_skins *skins, int number) { return &skins->rows[number]; }

yd_atlas *yd_skins_atlas(const yd_skins *skins) { return skins->atlas; }
