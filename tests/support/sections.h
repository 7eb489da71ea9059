/* sections.h: sections for tests. Their names are numbered in order, after filler's. */
#ifndef YD_SECTIONS_H
#define YD_SECTIONS_H

#include "support/maps.h"
#include "terrain/names.h"
#include "terrain/section.h"

static inline uint16_t name_of(test_node node) { return (uint16_t)(node + 2); }

/* With the test nodes under those ids. */
yd_names *create_test_names(void);

/* Above level 0, by reduction. Null if it is all IGNORE. */
const yd_section *section_of(landscape *land, yd_key key);

/* Boxes of every node and light, with some noise. Each call to reshuffle gives another. */
test_node jumble(int x, int y, int z, uint8_t *light);
void reshuffle_jumble(uint64_t seed);

void assert_same_cells(const yd_section *a, const yd_section *b);

#endif
