/* parts.h: what the files behind bake.h share. */
#ifndef YD_BAKE_PARTS_H
#define YD_BAKE_PARTS_H

#include "bake/column.h"
#include "bake/survey.h"
#include "base/memo.h"

constexpr char YD_BAKE_NAME[] = "yonder_bake"; /* of its folder, within a world's */
enum { YD_MAX_BAKE_TILES = 512 };              /* along each side */

struct yd_bake {
    yd_survey survey;        /* its tiles are settled from this, */
    const yd_estate *estate; /* or from this, */
    char *folder;            /* or else read from here */
    bool is_layered;         /* it is of regions */
    yd_layer_nodes layers;
    yd_bake_layout layout;
    yd_grain grain;
    yd_memo *tiles;
    yd_bake_facts facts;
    uint64_t digest;
};

/* Holds on to the last tile that it came to. Set the first two fields, and end it afterwards. */
typedef struct yd_bake_cursor {
    const yd_bake *bake;
    bool glances; /* settles each column's own cell and no tile, which only a survey allows */
    const yd_memento *held;
    int tile_x, tile_z;
} yd_bake_cursor;

/* True where columns so far apart would touch too many tiles, and use too little of each. */
bool yd_bake_is_for_glancing(const yd_bake *bake, int step);

const yd_bake_tile *yd_bake_cursor_tile(yd_bake_cursor *cursor, int tile_x, int tile_z);
yd_bake_column yd_bake_cursor_column(yd_bake_cursor *cursor, const yd_bake_spot *spot);
void yd_bake_cursor_end(yd_bake_cursor *cursor);

/* For a bake that is not read from a folder. */
void yd_bake_settle(const yd_bake *bake, int tile_x, int tile_z,
                    yd_bake_pixel pixels[YD_TILE_PIXELS]);

/* estate.c */
yd_bake_layout yd_estate_layout(const yd_estate *estate);
void yd_estate_settle(const yd_estate *estate, int sea_y, int tile_x, int tile_z,
                      yd_bake_pixel pixels[YD_TILE_PIXELS]);

/* files.c. The first fills in the layout, the spawn and the digest, from the bake's folder. */
[[nodiscard]] bool yd_bake_read_manifest(yd_bake *bake, yd_error *error);
[[nodiscard]] bool yd_bake_read_tile(const yd_bake *bake, int tile_x, int tile_z,
                                     yd_bake_pixel pixels[YD_TILE_PIXELS], yd_error *error);

/* outlook.c */
void yd_bake_choose_spawn(const yd_bake *bake, int spawn[3]);
void yd_bake_choose_view(const yd_bake *bake, yd_bake_facts *facts);

#endif
