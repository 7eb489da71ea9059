/* traits.h: fills in one plane of the masks from the cells in it. */
#ifndef YD_TRAITS_H
#define YD_TRAITS_H

#include "mesh/masks.h"

enum { YD_OWN_TRAITS = YD_IS_HIDING }; /* how many are kept within a section */

/* A bit for each yd_trait. */
uint8_t yd_traits_of(const yd_shape *shape, int level);

void yd_remember_traits(yd_trait_memo memos[YD_TRAIT_MEMOS], const yd_cell *cell, uint8_t traits);

/* The cells of a plane, in rows. */
typedef struct yd_plane_source {
    const yd_mesh_input *input;
    const yd_section *section;
    uint8_t *traits;         /* by palette index */
    const uint16_t *indices; /* null if every entry has the traits of the first */
    const uint8_t *lights;
    size_t stride; /* from one row to the next */
    yd_trait_memo *memos;
} yd_plane_source;

/* Whether all entries have the same traits, as rock and its ores do. Fills in the first. */
bool yd_learn_if_alike(const yd_plane_source *source);

/* Fills in the traits of just those entries that the plane has, which for a neighbour are few. */
void yd_learn_plane(const yd_plane_source *source);

void yd_classify_plane(const yd_plane_source *source, int plane, yd_masks *masks);

#endif
