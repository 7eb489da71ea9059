/* layered.h: textures, material assets, and regions whose layers they are. */
#ifndef YD_LAYERED_H
#define YD_LAYERED_H

#include "region/layers.h"
#include "support/testing.h"

/* "00000000-0000-4000-8000-0000000000NN", with the number in hexadecimal. 0 gives null. */
yd_uuid asset_id(int number);

yd_bitmap *plain_bitmap(int width, int height, yd_pixel colour);

/* Noise, which grows redder to the right and greener toward the bottom. */
yd_bitmap *speckled_bitmap(int width, int height);

/* All zeroes is a bare, lossless codestream of 8-bit colour, with as many levels as fit. */
typedef struct jpeg2000_desc {
    int components, bits, tile_side;
    int ratio; /* of the samples' size to the file's */
    bool is_boxed, is_signed, has_one_level;
} jpeg2000_desc;

yd_bytes jpeg2000_of(const yd_bitmap *bitmap, jpeg2000_desc desc);

/* The binary wrapper around a glTF document. */
yd_bytes material_asset_of(const char *gltf);

typedef struct material_desc {
    int maps[YD_LAYER_MAPS]; /* the numbers of textures, or 0 */
    const char *pbr;         /* more members of pbrMetallicRoughness, as JSON; may be null */
    const char *material;    /* of the material itself */
    const char *transform;   /* of KHR_texture_transform */
} material_desc;

/* These make the folder if need be, and name their files as an archive does. */
void put_asset(const char *folder, int number, yd_asset_kind kind, yd_bytes bytes); /* takes them */
void put_texture(const char *folder, int number, yd_bitmap *bitmap);                /* takes it */
void put_material(const char *folder, int number, material_desc desc);

/* Pure red, green, blue and yellow. */
extern const yd_pixel LAYER_COLOURS[YD_LAYERS];

/* Plain textures 1 to 4, in those colours. */
void put_four_textures(const char *folder);

/* Matt materials 1 to 4, that show those colours. Material N has all four maps: textures 0xN0 (base
 * colour), 0xN1 (flat normals), 0xN2 (white) and 0xN3 (black emission). */
void put_four_materials(const char *folder);

/* An unpacked archive of one region, whose layers are those assets; its own go in FOLDER/assets.
 * The ground rises from 0 at the west by 1 m for each metre, the water is at -1, and the layers
 * start at 32 with a range of 256. So they are nearly pure at x = 32, 96, 160 and 224. */
void put_region(const char *folder, const int layers[YD_LAYERS]);

#endif
