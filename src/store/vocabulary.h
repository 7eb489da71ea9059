/* vocabulary.h: what a server's node ids meant while it ran. It is one zstd frame that holds, for
 * each id:
 *
 *     u16 id, u8 drawtype, u8 flags (1: walkable), string name
 *
 * Threads: a vocabulary never changes once read, so any number may share it. */
#ifndef YD_VOCABULARY_H
#define YD_VOCABULARY_H

#include "luanti/nodes.h"

typedef struct yd_word {
    yd_string name;
    uint8_t drawtype;
    bool walkable;
} yd_word;

typedef struct yd_vocabulary {
    yd_bytes plain;
    YD_ARRAY(yd_word) words; /* by id */
} yd_vocabulary;

/* Appends the frame. Equal definitions give equal bytes. */
void yd_vocabulary_write(const yd_nodes *nodes, yd_bytes *out);

/* Null if the frame is damaged. */
yd_vocabulary *yd_vocabulary_read(yd_string frame);
void yd_vocabulary_destroy(yd_vocabulary *vocabulary);

/* An id that it lacks is the unknown node. */
yd_word yd_vocabulary_word(const yd_vocabulary *vocabulary, uint16_t id);

#endif
