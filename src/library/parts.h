/* parts.h: what the files of libyonder share. The headers in include/yonder are its manual. */
#ifndef YD_LIBRARY_PARTS_H
#define YD_LIBRARY_PARTS_H

#include "library/block_heap.h"
#include "mesh/quad.h"
#include "sources/source.h"

#include <yonder/yonder.h>

/* What is known of one name. It is settled before any mesh has the name. */
typedef struct yd_name_facts {
    bool defined, has_look, keeps_param2;
    uint8_t node_class; /* a yd_class; this and the id are only for one that is defined */
    uint16_t id;
    yd_look look;
} yd_name_facts;

struct yonder_world {
    yd_source *source;   /* if it was opened; that then owns the names and the terrain */
    yd_block_heap *heap; /* if it was created */
    yd_names *names;
    yd_terrain *terrain;
    yd_skins *skins;
    int threads;
    bool unlit;
    yd_name_facts *facts;          /* by our id for the name */
    uint16_t names_by_id[1 << 16]; /* ours by the caller's; 0 if it is not defined */

    pthread_mutex_t mutex;          /* guards the rest, and what is in each inbox */
    YD_ARRAY(yd_changes *) inboxes; /* one for each view */
    bool abandoned;                 /* by the caller, so it goes with its last view */
};

/* Each commit adds to the inbox, until it leaves. Leaving may free the world. */
void yd_world_join(yonder_world *world, yd_changes *inbox);
void yd_world_leave(yonder_world *world, yd_changes *inbox);

struct yonder_mesh {
    const yonder_world *world;
    yd_key key;
    void *handle;
    uint32_t quad_count;
    yd_quad quads[];
};

/* Hands a failure on to the caller, whose `error` may be null. Both are always false. */
bool yd_pass_on(const yd_error *cause, yonder_error *error);
#define yd_refuse(error, ...) (yd_tell_misuse(error, __func__, __VA_ARGS__), false)
[[gnu::format(printf, 3, 4)]]
void yd_tell_misuse(yonder_error *error, const char *call, const char *format, ...);

/* False, and tells of the misuse, unless a caller may ask for that many. */
bool yd_check_thread_count(int threads, const char *call, yonder_error *error);

#endif
