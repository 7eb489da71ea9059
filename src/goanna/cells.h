/* cells.h: turns what goanna:v1 says into cells.
 * Threads: a translator serves one thread at a time. */
#ifndef YD_GOANNA_CELLS_H
#define YD_GOANNA_CELLS_H

#include "far/dialect.h"
#include "goanna/fine.h"
#include "goanna/summary.h"
#include "terrain/draft.h"

typedef struct yd_goanna_translator yd_goanna_translator;

typedef struct yd_goanna_meaning {
    uint16_t name; /* 0 for none, and for "ignore" */
    yd_class kind;
} yd_goanna_meaning;

/* Borrows the exchange for its classes, and the writer for its names. */
yd_goanna_translator *yd_goanna_translator_create(const yd_exchange *exchange,
                                                  const yd_horizon_writer *writer);
void yd_goanna_translator_destroy(yd_goanna_translator *translator);

/* Takes the palette of the reply that is to be translated next. */
void yd_goanna_translator_use(yd_goanna_translator *translator, const yd_goanna_palette *palette);

/* Of a number in that palette, or of 0. */
yd_goanna_meaning yd_goanna_meaning_of(const yd_goanna_translator *translator, uint8_t number);

/* What is known already. Either section may be null. */
typedef struct yd_goanna_setting {
    const yd_section *held;  /* of the same area: it stays where a record has no data */
    const yd_section *above; /* of the area on top of it, which may hold the skin of a shell */
    bool is_predicted;       /* otherwise a shell record counts as having no data */
} yd_goanna_setting;

/* Overwrites the draft with the area's section. */
void yd_goanna_translate_summary(const yd_goanna_translator *translator,
                                 const yd_goanna_summary *summary, yd_goanna_setting setting,
                                 yd_draft *draft);

/* Overwrites one octant of a level 0 section. The mapblock must be available. */
void yd_goanna_translate_fine(const yd_goanna_translator *translator, const yd_goanna_fine *fine,
                              int octant, yd_draft *draft);

#endif
