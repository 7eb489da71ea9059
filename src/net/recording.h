/* recording.h: what a server said, in a file: the line "Yonder recording 1", and then each message
 * as a long string. It leaves out media, the login's challenge, and all that the client said.
 * Threads: one at a time. */
#ifndef YD_RECORDING_H
#define YD_RECORDING_H

#include "base/writer.h"

typedef struct yd_recording yd_recording;

[[nodiscard]] yd_recording *yd_recording_create(const char *path, yd_error *error);
void yd_recording_write(yd_recording *recording, yd_reader message);

/* Puts what was written in place. Without this, closing leaves no file. */
[[nodiscard]] bool yd_recording_finish(yd_recording *recording, yd_error *error);

[[nodiscard]] yd_recording *yd_recording_open(const char *path, yd_error *error);

/* The message is good until the next call. At the end it is null. */
[[nodiscard]] bool yd_recording_read(yd_recording *recording, yd_reader *message, yd_error *error);

void yd_recording_close(yd_recording *recording);

#endif
