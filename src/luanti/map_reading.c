/* Lays one part of a map over the other. As in Luanti, a block of no bytes hides nothing. */
#include "luanti/map_parts.h"

/* Passes on the blocks that no part above has, and notes them for the part below. */
typedef struct sieve {
    yd_block_visitor *visit;
    void *context;
    const yd_table *hidden; /* null in the upper part */
    yd_table met;           /* in both tables, a bit for each block of a cube */
} sieve;

static void add_bits(yd_table *cubes, uint64_t key, uint64_t bits) {
    yd_set_cube_value(cubes, key, yd_cube_value(cubes, key) | bits);
}

static void sift(void *context, yd_block_position position, const void *data, size_t size) {
    sieve *self = context;
    uint64_t key = yd_cube_key(position);
    uint64_t bit = (uint64_t)1 << yd_place_in_cube(position);
    if (size == 0 || (self->hidden && yd_cube_value(self->hidden, key) & bit)) {
        return;
    }
    if (!self->hidden) {
        add_bits(&self->met, key, bit);
    }
    self->visit(self->context, position, data, size);
}

static bool sweep_part(yd_map_reader *reader, int part, const yd_map_sweep_desc *desc, bool *whole,
                       yd_error *error) {
    const yd_map_part *source = &reader->map->parts[part];
    *whole = true;
    if (source->absent) {
        return true;
    }
    bool ok = source->backend->sweep(yd_map_borrow_link(reader, part), desc, whole, error);
    yd_map_return_link(reader, part);
    return ok;
}

bool yd_map_list(yd_map_reader *reader, yd_block_visitor *visit, void *context, yd_error *error) {
    bool ok = true;
    for (int i = 0; ok && i < reader->map->part_count; i++) {
        const yd_map_part *part = &reader->map->parts[i];
        if (!part->backend->list) {
            yd_map_sweep_desc desc = {.threads = 1, .visit = visit, .contexts = &context};
            ok = sweep_part(reader, i, &desc, &(bool){}, error);
        } else if (!part->absent) {
            ok = part->backend->list(yd_map_borrow_link(reader, i), visit, context, error);
            yd_map_return_link(reader, i);
        }
    }
    return ok;
}

bool yd_map_lists_more_cheaply(const yd_map *map) {
    bool cheaper = false;
    for (int i = 0; i < map->part_count; i++) {
        cheaper |= !map->parts[i].backend->file && map->parts[i].backend->list;
    }
    return cheaper;
}

bool yd_map_read_box(yd_map_reader *reader, yd_block_position first, const int widths[3],
                     yd_block_visitor *visit, void *context, yd_error *error) {
    bool is_split = reader->map->part_count > 1;
    sieve blocks = {.visit = visit, .context = context};
    bool ok = true;
    for (int i = 0; ok && i < reader->map->part_count; i++) {
        const yd_map_part *part = &reader->map->parts[i];
        if (!part->absent) {
            ok = part->backend->read_box(yd_map_borrow_link(reader, i), first, widths,
                                         is_split ? sift : visit, is_split ? &blocks : context,
                                         error);
            yd_map_return_link(reader, i);
        }
        blocks.hidden = &blocks.met;
    }
    yd_table_clear(&blocks.met);
    return ok;
}

bool yd_map_sweep(yd_map_reader *reader, const yd_map_sweep_desc *desc, bool *whole,
                  yd_error *error) {
    if (reader->map->part_count == 1) {
        return sweep_part(reader, 0, desc, whole, error);
    }
    sieve *sieves = YD_NEW(sieve, (size_t)desc->threads);
    void *contexts[YD_MAX_THREADS];
    for (int i = 0; i < desc->threads; i++) {
        sieves[i] = (sieve){.visit = desc->visit, .context = desc->contexts[i]};
        contexts[i] = &sieves[i];
    }
    yd_map_sweep_desc sifted = {desc->threads, desc->progress, sift, contexts};
    bool ok = sweep_part(reader, 0, &sifted, whole, error);
    yd_table hidden = {};
    for (sieve *each = sieves; each < sieves + desc->threads; each++) {
        for (size_t i = 0; i < each->met.capacity; i++) {
            const yd_table_entry *entry = &each->met.entries[i];
            if (entry->key) {
                add_bits(&hidden, entry->key, (uintptr_t)entry->value);
            }
        }
        yd_table_clear(&each->met);
        each->hidden = &hidden;
    }
    ok = ok && (!*whole || sweep_part(reader, 1, &sifted, whole, error));
    yd_table_clear(&hidden);
    free(sieves);
    return ok;
}
