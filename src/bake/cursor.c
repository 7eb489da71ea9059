/* Finds the pixels for a column: in a tile that is remembered, read or settled, or else alone. */
#include "bake/parts.h"

/* A view goes on past a tile that is damaged, and shows it as shallow sea. */
static void read_or_flood(const yd_bake_cursor *at, yd_bake_pixel pixels[YD_TILE_PIXELS]) {
    yd_error error;
    if (!yd_bake_read_tile(at->bake, at->tile_x, at->tile_z, pixels, &error)) {
        yd_log("%s", error.message);
        int ground = (at->bake->layout.sea_y - 8) * YD_GROUND_UNITS;
        for (int i = 0; i < YD_TILE_PIXELS; i++) {
            pixels[i] = (yd_bake_pixel){ground, .shore = UINT8_MAX, .heat = 100, .humidity = 100};
        }
    }
}

void yd_bake_settle(const yd_bake *bake, int tile_x, int tile_z,
                    yd_bake_pixel pixels[YD_TILE_PIXELS]) {
    if (bake->estate) {
        yd_estate_settle(bake->estate, bake->layout.sea_y, tile_x, tile_z, pixels);
    } else {
        yd_survey_settle(&bake->survey, &bake->layout, tile_x, tile_z, pixels);
    }
}

static bool make_tile(void *context, yd_memento *made) {
    const yd_bake_cursor *at = context;
    const yd_bake *bake = at->bake;
    yd_bake_tile *tile = YD_NEW(yd_bake_tile, 1);
    if (bake->folder) {
        read_or_flood(at, tile->pixels);
    } else {
        yd_bake_settle(bake, at->tile_x, at->tile_z, tile->pixels);
    }
    tile->heights =
        yd_bake_tile_heights(tile, (int[]){0, 0}, (int[]){YD_TILE_CELLS - 1, YD_TILE_CELLS - 1});
    *made = (yd_memento){tile, sizeof *tile, free};
    return true;
}

void yd_bake_cursor_end(yd_bake_cursor *cursor) {
    if (cursor->held) {
        yd_memo_give_back(cursor->bake->tiles, cursor->held);
    }
    cursor->held = nullptr;
}

const yd_bake_tile *yd_bake_cursor_tile(yd_bake_cursor *cursor, int tile_x, int tile_z) {
    if (!cursor->held || cursor->tile_x != tile_x || cursor->tile_z != tile_z) {
        yd_bake_cursor_end(cursor);
        cursor->tile_x = tile_x;
        cursor->tile_z = tile_z;
        int key = tile_z * YD_MAX_BAKE_TILES + tile_x + 1;
        cursor->held = yd_memo_borrow(cursor->bake->tiles, (uint64_t)key, make_tile, cursor);
    }
    return cursor->held->value;
}

bool yd_bake_is_for_glancing(const yd_bake *bake, int step) {
    enum { FEWEST_PIXELS_A_STEP = 8, MOST_TILES_WORTH_KEEPING = 400 };
    const yd_bake_layout *layout = &bake->layout;
    return bake->survey.is_heightmap &&
           layout->tiles[0] * layout->tiles[1] > MOST_TILES_WORTH_KEEPING &&
           step >= FEWEST_PIXELS_A_STEP * layout->pixel_nodes[0];
}

static yd_bake_column glance_at(const yd_bake *bake, const yd_bake_spot *spot) {
    enum { ROW = YD_CELL_PIXELS_WIDE };
    yd_bake_pixel pixels[ROW * ROW];
    yd_survey_settle_cell(&bake->survey, &bake->layout,
                          spot->along_x.tile * YD_TILE_CELLS + spot->along_x.cell,
                          spot->along_z.tile * YD_TILE_CELLS + spot->along_z.cell, pixels);
    return yd_bake_column_at((yd_bake_cell){&pixels[ROW + 1], ROW}, &bake->grain,
                             bake->layout.sea_y, spot);
}

yd_bake_column yd_bake_cursor_column(yd_bake_cursor *cursor, const yd_bake_spot *spot) {
    const yd_bake *bake = cursor->bake;
    if (cursor->glances) {
        return glance_at(bake, spot);
    }
    const yd_bake_tile *tile = yd_bake_cursor_tile(cursor, spot->along_x.tile, spot->along_z.tile);
    int corner = (spot->along_z.cell + 1) * YD_TILE_WIDTH + spot->along_x.cell + 1;
    return yd_bake_column_at((yd_bake_cell){&tile->pixels[corner], YD_TILE_WIDTH}, &bake->grain,
                             bake->layout.sea_y, spot);
}
