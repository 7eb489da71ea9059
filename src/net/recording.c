#include "net/recording.h"

#include "base/files.h"
#include "net/protocol.h"
#include "net/splits.h"

#include <errno.h>

static const char HEADER[] = "Yonder recording 1\n";

struct yd_recording {
    FILE *input;
    yd_output output;
    yd_bytes message;
};

yd_recording *yd_recording_create(const char *path, yd_error *error) {
    yd_recording *recording = YD_NEW(yd_recording, 1);
    if (!yd_output_open(&recording->output, path, error)) {
        free(recording);
        return nullptr;
    }
    fputs(HEADER, recording->output.file);
    return recording;
}

void yd_recording_write(yd_recording *recording, yd_reader message) {
    yd_string whole = {(const char *)message.next, message.left};
    int opcode = yd_read_u16(&message);
    if (opcode != YD_GOT_MEDIA && opcode != YD_GOT_CHALLENGE) {
        recording->message.count = 0;
        yd_write_long_string(&recording->message, whole);
        fwrite(recording->message.items, 1, recording->message.count, recording->output.file);
    }
}

bool yd_recording_finish(yd_recording *recording, yd_error *error) {
    return yd_output_finish(&recording->output, error);
}

yd_recording *yd_recording_open(const char *path, yd_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        yd_error_set(error, "cannot open: %s", strerror(errno));
        return nullptr;
    }
    char header[sizeof HEADER] = "";
    if (fread(header, sizeof HEADER - 1, 1, file) != 1 || strcmp(header, HEADER) != 0) {
        yd_error_set(error, "not a recording; make one with --record");
        fclose(file);
        return nullptr;
    }
    yd_recording *recording = YD_NEW(yd_recording, 1);
    recording->input = file;
    return recording;
}

bool yd_recording_read(yd_recording *recording, yd_reader *message, yd_error *error) {
    uint8_t prefix[4];
    yd_reader length = yd_reader_over(prefix, fread(prefix, 1, sizeof prefix, recording->input));
    *message = (yd_reader){};
    if (length.left == 0 && feof(recording->input)) {
        return true;
    }
    size_t size = yd_read_u32(&length);
    if (size > YD_MAX_MESSAGE_MIB * YD_MIB) {
        return yd_fail(error, "a message is larger than the limit of %d MiB", YD_MAX_MESSAGE_MIB);
    }
    YD_RESERVE(recording->message, size);
    *message = yd_reader_over(recording->message.items, size);
    return (!length.failed && fread(recording->message.items, 1, size, recording->input) == size) ||
           yd_fail(error, "the recording is cut short");
}

void yd_recording_close(yd_recording *recording) {
    if (!recording) {
        return;
    }
    if (recording->input) {
        fclose(recording->input);
    }
    yd_output_abandon(&recording->output);
    free(recording->message.items);
    free(recording);
}
