/* fuzz.h: what the fuzz targets share. A target is a table of parsers, and the first byte of an
 * input picks one. The sanitizers are the judge. See docs/fuzzing.md. */
#ifndef YD_FUZZ_H
#define YD_FUZZ_H

#include "base/writer.h"
#include "support/testing.h"

typedef struct fuzz_parser {
    const char *name;
    void (*sow)(void); /* makes its seeds */
    void (*parse)(yd_string input);
} fuzz_parser;

/* Each target defines it. It ends with all zeroes, and new ones go last, or a kept corpus would
 * be given to the wrong parsers. */
extern const fuzz_parser fuzz_parsers[];

/* Parsing */

extern yd_error ignored;

/* An input may have several parts, such as messages. This takes the next into memory of just its
 * size, which is good until the input has been parsed. */
yd_string next_part(yd_reader *input);

/* Writes a scratch file, and any folders above it. The path is good as long as a part is. */
const char *as_file(const char *name, yd_string content);
const char *scratch_folder(void);

/* The same for a file with a name from the input, in `folder`. Remove it afterwards. */
const char *as_named_file(const char *folder, yd_string name, yd_string content);

/* Good as long as a part is. */
const char *as_text(yd_string input);

/* A copy that is good as long as a part is. If it is a PNG, its chunks' checksums are right. */
yd_string with_png_checksums(yd_string file);

yd_bytes copy_of(yd_string input); /* with no room to spare */

/* Reads every byte, so that a sanitizer sees text that lies outside its buffer. */
void touch(yd_string text);

/* Sowing */

/* Each adds a part to the seed that is being made. The first makes its packed streams plain. */
void add_packed(yd_string part);
void add_part(yd_string part);
void add_text(const char *part);
void add_bytes(yd_bytes part); /* takes them */
void end_seed(void);

/* Each makes a seed of one part, or ends one with it. */
void seed(yd_string input);
void seed_text(const char *input);
void seed_bytes(yd_bytes input); /* takes them */

/* Gives `sow` each string literal in a file of tests/ that mentions `part`. */
void for_literals(const char *file, const char *part, void (*sow)(const char *literal));

/* plain_streams.c */

/* Appends the bytes, with each zstd or zlib stream in them made a plain one. */
void write_unpacked(yd_bytes *out, yd_string bytes);

/* database_clients.c */

/* From now on the stand-ins for hiredis and libpq answer with the parts of this. */
void answer_with(yd_reader parts);

#endif
