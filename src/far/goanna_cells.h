/* goanna_cells.h: turns what goanna:v1 says into cells.
 * Threads: a translator serves one thread at a time. */
#ifndef YD_GOANNA_CELLS_H
#define YD_GOANNA_CELLS_H

#include "far/dialect.h"
#include "far/goanna_fine.h"
#include "far/goanna_summary.h"
#include "terrain/draft.h"

typedef struct yd_goanna_translator yd_goanna_translator;

/* Borrows the exchange, for its names and classes. */
yd_goanna_translator *yd_goanna_translator_create(const yd_exchange *exchange);
void yd_goanna_translator_destroy(yd_goanna_translator *translator);

/* Takes the palette of the reply that is to be translated next. */
void yd_goanna_translator_use(yd_goanna_translator *translator, const yd_goanna_palette *palette);

/* What is known already. Either may be null. */
typedef struct yd_goanna_setting {
    const yd_section *held;  /* of the same area: it stays where a record has no data */
    const yd_section *above; /* of the area on top of it, which may hold the skin of a shell */
} yd_goanna_setting;

/* Overwrites the draft with the area's section. */
void yd_goanna_translate_summary(const yd_goanna_translator *translator,
                                 const yd_goanna_summary *summary, yd_goanna_setting setting,
                                 yd_draft *draft);

/* Overwrites one octant of a level 0 section. The mapblock must be available. */
void yd_goanna_translate_fine(const yd_goanna_translator *translator, const yd_goanna_fine *fine,
                              int octant, yd_draft *draft);

#endif
