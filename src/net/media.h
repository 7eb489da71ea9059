/* media.h: the pictures, models and sounds that a server offers, kept in a cache by their SHA-1.
 * The names that the server gives them are never part of a path. Sounds are asked for only on
 * demand, and no sound is among the names or in the stamp. Threads: one at a time. */
#ifndef YD_MEDIA_H
#define YD_MEDIA_H

#include "net/protocol.h"

enum { YD_MAX_MEDIA_FILE_MIB = 16, YD_MAX_MEDIA_MIB = 1024 };

typedef struct yd_media yd_media;

/* Borrows `folder`, which must exist; with null, files are kept in memory. Unless it `fetches`,
 * nothing is asked for, and it has only what is in the folder. */
yd_media *yd_media_create(const char *folder, bool fetches, int protocol);
void yd_media_destroy(yd_media *media);

/* Each takes the fields of one message, and fails the reader if they are malformed. */
void yd_media_read_list(yd_media *media, yd_reader *fields, yd_outbox *outbox);
void yd_media_read_offer(yd_media *media, yd_reader *fields, yd_outbox *outbox);
void yd_media_read_files(yd_media *media, yd_reader *fields, yd_outbox *outbox);

/* True once the list has come, and every request has been answered. */
bool yd_media_is_complete(const yd_media *media);

/* True if any picture or model that was announced is not at hand. */
bool yd_media_lacks_any(const yd_media *media);

/* The names of the files that may be kept, as strings. Good until the next message. */
yd_string yd_media_names(const yd_media *media);

/* Differs whenever those of them do that are at hand. */
uint64_t yd_media_stamp(const yd_media *media);

bool yd_media_lists(const yd_media *media, yd_string name);

/* Asks for a sound, if it has not been and is not in the cache. True until the server answers. */
bool yd_media_is_coming(yd_media *media, yd_string name, yd_outbox *outbox);

/* Replaces `content` with the file's. False if there is no such file, or not yet. */
bool yd_media_load(yd_media *media, yd_string name, yd_bytes *content);

#endif
