/* world.h: terrain at every level of detail. At level L a cell is 2^L nodes wide.
 *
 * A world is either created empty, and given blocks of 16 x 16 x 16 nodes, or opened from disk.
 * Where there is no block the terrain is unknown, which is not air: only faces that look up are
 * drawn against it. So put the blocks of air beside a cliff too.
 *
 * Threads: one at a time may make these calls on a world, while others use its views.
 * yonder_world_material may be called from any. */
#ifndef YONDER_WORLD_H
#define YONDER_WORLD_H

#include <yonder/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct yonder_world yonder_world;

/* Lifetime */

typedef struct yonder_world_desc {
    int threads; /* that a commit works on, up to 256. The default is one for each core. */
    bool unlit;  /* its blocks have no light to trust: take all of it to be in the sun */
} yonder_world_desc;

/* An empty world, which lives in memory and touches no file. `desc` may be NULL. */
yonder_world *yonder_world_create(const yonder_world_desc *desc, yonder_error *error);

typedef struct yonder_open_desc {
    const char *path;         /* a Luanti world's folder, or its map.sqlite */
    const char *cache_folder; /* the default is $XDG_CACHE_HOME/yonder */
    int threads;              /* as above */
} yonder_open_desc;

/* Reads what has changed since the cache was last brought up to date, as `yonder index --plain`
 * does, and with the same cache. The world's own files are never written to, and a server may be
 * running on them. Classes are guessed from names, and so are the colours that its colors.txt does
 * not give. Such a world cannot be given definitions or blocks. */
yonder_world *yonder_world_open(const yonder_open_desc *desc, yonder_error *error);

/* Its views go on working, and its memory is released with the last of them. */
void yonder_world_destroy(yonder_world *world);

/* Nodes */

/* All that matters about a node when many are reduced to one cell. */
typedef enum yonder_class {
    YONDER_GUESSED, /* from the words in its name, as "water" or "leaves" */
    YONDER_EMPTY,   /* air */
    YONDER_PLANT,   /* too slight to show from afar: it is in no mesh */
    YONDER_LIQUID,
    YONDER_LEAVES,
    YONDER_CAP, /* coats what is under it, as a layer of snow does */
    YONDER_SOLID
} yonder_class;

typedef struct yonder_node_desc {
    const char *name; /* 1 to 255 bytes. A node called "ignore" is unknown, as in Luanti. */
    yonder_class node_class;
    uint32_t colour;   /* 0xRRGGBB in sRGB. With 0, this and the next two are guessed. */
    bool translucent;  /* a liquid that can be seen into */
    bool glows;        /* its faces are bright whatever the light */
    bool keeps_param2; /* each param2 is a material of its own, as for a palette */
} yonder_node_desc;

/* Says what `id` stands for in yonder_world_put_nodes, and what the name does in a mapblock. A name
 * that only mapblocks use need not be defined: it is then all guessed.
 * An id or a name can be defined only once, and only before a block that has it is committed. */
bool yonder_world_define(yonder_world *world, uint16_t id, const yonder_node_desc *desc,
                         yonder_error *error);

/* Blocks */

enum {
    YONDER_BLOCK_WIDTH = 16,
    YONDER_BLOCK_NODES = 4096, /* node (x, y, z) of a block is number 256z + 16y + x */
    YONDER_BLOCK_REACH = 2048
};

/* The block's lowest node is at 16 times this. Each is from -YONDER_BLOCK_REACH up to 2047. */
typedef struct yonder_block_position {
    int x, y, z;
} yonder_block_position;

/* Each array has YONDER_BLOCK_NODES items. */
typedef struct yonder_nodes {
    const uint16_t *ids; /* all of them defined */
    /* By day in the low four bits, and by night in the high four. NULL is full sun everywhere.
     * Air with no light at all is a cave, which is meshed only near the eye. */
    const uint8_t *light;
    const uint8_t *param2; /* NULL is all zeroes */
} yonder_nodes;

/* Each of these three replaces what was at that position, so an edit is the block put again. The
 * world keeps a compressed copy. Views see nothing of it until the next commit. */

bool yonder_world_put_nodes(yonder_world *world, yonder_block_position position,
                            const yonder_nodes *nodes, yonder_error *error);

/* `data` is a mapblock as Luanti's databases hold it, from its version byte on, and up to 64 MiB.
 * It is decoded by the commit. If it is damaged it is counted, and its nodes are unknown. */
bool yonder_world_put_mapblock(yonder_world *world, yonder_block_position position,
                               const void *data, size_t size, yonder_error *error);

/* It need not be there. */
bool yonder_world_remove_block(yonder_world *world, yonder_block_position position,
                               yonder_error *error);

/* Rebuilds what has changed at every level, and returns when that is done. For a world that was
 * opened, that is whatever has been saved since. Views then draw their old meshes until they have
 * made new ones. Many blocks in one commit cost far less than a commit for each. */
bool yonder_world_commit(yonder_world *world, yonder_error *error);

typedef struct yonder_world_counts {
    uint64_t blocks_read;    /* by opening and by commits, which also read some beside a change */
    uint64_t blocks_damaged; /* of those */
} yonder_world_counts;

/* All zeroes for NULL. */
yonder_world_counts yonder_world_count(const yonder_world *world);

/* Materials */

/* That of the faces which close a cave where its light ends. Its name is empty. */
enum { YONDER_DARKNESS = 0 };

typedef struct yonder_material {
    const char *name; /* of the node; it lives as long as the world */
    int id;           /* that it was defined with, or -1 */
    uint8_t param2;   /* 0 unless the node keeps it */
    uint32_t colour;
    bool translucent, glows;
} yonder_material;

/* Materials are numbered from 0 as meshes come to need them, so the numbers differ from run to run,
 * but within a world they never change. False if there is none with that number yet. */
bool yonder_world_material(const yonder_world *world, unsigned number, yonder_material *material);

#ifdef __cplusplus
}
#endif

#endif
