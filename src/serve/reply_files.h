/* reply_files.h: the folder of one revision's replies, kept within a bound.
 * Threads: any number at once, but no two may put the same request. */
#ifndef YD_REPLY_FILES_H
#define YD_REPLY_FILES_H

#include "serve/replies.h"

typedef struct yd_reply_files yd_reply_files;

/* Removes all else that is in `replies_folder`. */
yd_reply_files *yd_reply_files_open(const char *replies_folder, uint64_t revision,
                                    uint64_t budget_bytes);
void yd_reply_files_close(yd_reply_files *files);

/* True if the reply is there. It then counts as new. */
bool yd_reply_files_renew(const yd_reply_files *files, const yd_request *request);

/* Past the budget, this removes the oldest quarter. */
[[nodiscard]] bool yd_reply_files_put(yd_reply_files *files, const yd_request *request,
                                      const yd_bytes *contents, yd_error *error);

#endif
