/* texture_pack.h: a folder of pictures that stand in for a game's own, and its override.txt.
 * Threads: a pack never changes once open, so any number may share it. */
#ifndef YD_TEXTURE_PACK_H
#define YD_TEXTURE_PACK_H

#include "luanti/nodes.h"

typedef struct yd_texture_pack yd_texture_pack;

/* By its folder, or its name among Luanti's. `world_folder` is as in install.h. Fails if there is
 * no such pack, or it holds neither pictures nor overrides. */
[[nodiscard]] yd_texture_pack *yd_texture_pack_find(const char *name, const char *world_folder,
                                                    yd_error *error);

/* The pictures that every client has, so that no server sends them. Null without Luanti. */
yd_texture_pack *yd_base_texture_pack(void);

void yd_texture_pack_close(yd_texture_pack *pack);

/* Replaces `content` with the picture of that name, which may be in another format than the name
 * says. False if there is none, or if `pack` is null. */
bool yd_texture_pack_load(const yd_texture_pack *pack, yd_string name, yd_bytes *content);

/* Changes with the name, size or time of any of its files. 0 if `pack` is null. */
uint64_t yd_texture_pack_digest(const yd_texture_pack *pack);

/* One line of an override.txt: "default:stone top,sides new.png". */
typedef struct yd_override {
    yd_string node, texture; /* these live as long as the pack */
    uint32_t tiles;          /* a bit for each tile, then each overlay, then each special tile */
    uint8_t world_nodes;     /* as in yd_tile_def; 0 leaves it as it is */
} yd_override;

/* In the order in which they apply. Null after the last, or if `pack` is null. */
const yd_override *yd_texture_pack_override(const yd_texture_pack *pack, size_t number);

void yd_override_apply(const yd_override *override, yd_node_def *def);

#endif
