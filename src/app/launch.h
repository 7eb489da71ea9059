/* launch.h: this program, run again with a command. The picker opens things so, and is still there
 * however they end. Threads: the main one. */
#ifndef YD_LAUNCH_H
#define YD_LAUNCH_H

#include "base/memory.h"

#include <sys/types.h>

/* What the command can tell whoever launched it. Each is a bit. */
typedef enum yd_launch_news { YD_OPENED_A_WINDOW = 1, YD_FOUND_NAME_NEW = 2 } yd_launch_news;

/* All zeroes is one that has not been started. */
typedef struct yd_launch {
    pid_t process; /* 0 once it has ended */
    int messages, news_file;
    off_t messages_read;
    unsigned news;
    bool failed, cancelled;
    char message[sizeof(yd_error)]; /* the last that it printed, or how it died */
} yd_launch;

/* The arguments start with the program's name, and end with a null. The password may be null. */
[[nodiscard]] bool yd_launch_start(yd_launch *launch, const char *const *arguments,
                                   const char *password, yd_error *error);

/* Brings the fields up to date, and passes its messages on. False once it has ended. */
bool yd_launch_poll(yd_launch *launch);

/* Asks it to end. So does our own end. */
void yd_launch_cancel(yd_launch *launch);

/* In the command. Does nothing unless it was launched. */
void yd_tell_launcher(yd_launch_news news);

#endif
