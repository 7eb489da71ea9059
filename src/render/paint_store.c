#include "render/paint_store.h"

#include "base/numbers.h"
#include "render/shared.h"

/* As in paint.glsl. */
struct yd_paint_entry {
    uint32_t place;
    float share;
};

static void reserve_pages(yd_atlas_texture *copy, int count) {
    if (count <= copy->pages) {
        return;
    }
    int pages = yd_min(yd_max(count, 2 * copy->pages), YD_ATLAS_MAX_PAGES);
    GLuint grown = yd_texture_create(
        (yd_texture_desc){"atlas", GL_R32UI, YD_ATLAS_WIDTH, YD_ATLAS_HEIGHT, .layers = pages});
    if (copy->texture) {
        glCopyImageSubData(copy->texture, GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, grown,
                           GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, YD_ATLAS_WIDTH, YD_ATLAS_HEIGHT,
                           copy->pages);
    }
    glDeleteTextures(1, &copy->texture);
    copy->texture = grown;
    copy->pages = pages;
}

void yd_atlas_texture_update(yd_atlas_texture *copy, yd_atlas *atlas) {
    yd_atlas_patches patches = yd_atlas_take_patches(atlas);
    for (size_t i = 0; i < patches.count; i++) {
        const yd_atlas_patch *patch = &patches.items[i];
        reserve_pages(copy, patch->page + 1);
        glTextureSubImage3D(copy->texture, 0, patch->x, patch->y, patch->page, 2 * patch->side,
                            patch->side, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, patch->texels);
    }
    yd_atlas_patches_destroy(&patches);
}

void yd_atlas_texture_destroy(yd_atlas_texture *copy) {
    glDeleteTextures(1, &copy->texture);
    *copy = (yd_atlas_texture){};
}

static const yd_paint *paint_of(const yd_skins *skins, size_t entry) {
    return yd_skins_row(skins, (int)(entry / YD_SLOTS))->paints[entry % YD_SLOTS];
}

/* Both return whether the table has changed. */
static bool take_rows(yd_paint_store *store, const yd_skins *skins) {
    size_t before = store->entries.count;
    for (size_t i = before; i < (size_t)yd_skins_row_count(skins) * YD_SLOTS; i++) {
        const yd_paint *paint = paint_of(skins, i);
        YD_PUSH(store->entries,
                (struct yd_paint_entry){paint->places[0], 1 / (float)paint->width_nodes});
        if (paint->frame_count > 1) {
            YD_PUSH(store->animated, (uint32_t)i);
        }
    }
    return store->entries.count > before;
}

static bool animate(yd_paint_store *store, const yd_skins *skins, double seconds) {
    bool changed = false;
    for (size_t i = 0; i < store->animated.count; i++) {
        const yd_paint *paint = paint_of(skins, store->animated.items[i]);
        struct yd_paint_entry *entry = &store->entries.items[store->animated.items[i]];
        uint32_t place =
            paint->places[(int)fmod(fabs(seconds) / paint->frame_s, paint->frame_count)];
        changed |= entry->place != place;
        entry->place = place;
    }
    return changed;
}

void yd_paint_store_bind(yd_paint_store *store, const yd_skins *skins, double seconds) {
    bool grown = take_rows(store, skins); /* first, so that all of their patches are then there */
    yd_atlas_texture_update(&store->atlas, yd_skins_atlas(skins));
    if (animate(store, skins, seconds) || grown) {
        yd_table_texture_fill(&store->table, GL_RG32UI, store->entries.items,
                              store->entries.count * sizeof *store->entries.items);
    }
    glBindTextureUnit(YD_UNIT_ATLAS, store->atlas.texture);
    glBindTextureUnit(YD_UNIT_PAINTS, store->table.texture);
}

void yd_paint_store_destroy(yd_paint_store *store) {
    yd_atlas_texture_destroy(&store->atlas);
    yd_table_texture_destroy(&store->table);
    free(store->entries.items);
    free(store->animated.items);
    *store = (yd_paint_store){};
}
