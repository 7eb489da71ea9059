/* goannas.h: the files of goanna:v1 for a landscape, and the bodies in them. */
#ifndef YD_GOANNAS_H
#define YD_GOANNAS_H

#include "goanna/area.h"
#include "serve/goanna_files.h"
#include "support/sections.h"

typedef struct test_replies {
    const char *folder;
    yd_names *names;
    yd_cache *layer;
} test_replies;

test_replies create_replies(const char *name);
void destroy_replies(test_replies *replies);

/* Takes over a section of level 0, which may be null. */
void put_reply_section(test_replies *replies, yd_key key, const yd_section *section);

/* `changes` may be null. */
void prepare_replies(test_replies *replies, yd_key area, yd_goanna_changes *changes);

/* To be freed. */
char *path_of_replies(const test_replies *replies, yd_key area);

/* A record's fine body, or with YD_GOANNA_RECORDS the summary's, read as the mod does. It is empty
 * if there is none, and good until the next call. */
yd_string prepared_body(const test_replies *replies, yd_key area, int record);

#endif
