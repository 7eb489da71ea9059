/* child.h: runs another program in a scratch folder. Neither outlives us, however we end.
 * Threads: one at a time. */
#ifndef YD_CHILD_H
#define YD_CHILD_H

#include "base/memory.h"
#include "base/reader.h"

typedef struct yd_child yd_child;

typedef struct yd_child_desc {
    const char *folder; /* is emptied first, so nobody else may be using it */
    /* Fills the folder. It runs in the child, so that even half a folder is tidied away. */
    bool (*furnish)(const void *context, yd_error *error);
    /* Undoes what that did elsewhere, once the child has ended, even if we have too. May be null.
     */
    void (*tidy)(const void *context);
    const void *context;            /* which both see as it was at the start */
    const char *const *arguments;   /* from the program's path to a null; no shell sees them */
    const char *const *environment; /* changes to ours, up to a null: "NAME=value", or "NAME" */
    /* For a program that writes files of the user's: it is asked to stop, and has this long to do
     * so. With 0 it is killed outright, and can write no large file. */
    double grace_s;
    /* It only starts the real program and waits for that, so it starts with SIGTERM blocked, and
     * must unblock it for the real one. Otherwise that would be killed as a leftover, mid-save. */
    bool is_wrapper;
} yd_child_desc;

[[nodiscard]] yd_child *yd_child_start(const yd_child_desc *desc, yd_error *error);

/* Stops it and all that it started, and waits until the folder is gone. True if it ended of its own
 * accord or when asked, with a status of 0. Stop the latest child first. */
bool yd_child_stop(yd_child *child);

/* Stops it too. Accepts null. */
void yd_child_destroy(yd_child *child);

bool yd_child_has_ended(yd_child *child);

/* All that it has printed so far, or why it could not start. Good until the next call. */
yd_string yd_child_output(yd_child *child);

#endif
