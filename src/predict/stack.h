/* stack.h: every node of 32 by 32 columns, from under the lowest ground to over the highest tree.
 * Threads: a stack serves one thread at a time, so give each worker its own. */
#ifndef YD_STACK_H
#define YD_STACK_H

#include "predict/glimpse.h"
#include "predict/plot.h"
#include "terrain/section.h"

/* A stack and a mapchunk's margin around it lie in at most this many plots along each axis. */
enum { YD_MAX_PLOTS_WIDE = 5 };

typedef struct yd_plots {
    yd_plot items[YD_MAX_PLOTS_WIDE * YD_MAX_PLOTS_WIDE]; /* their arrays are borrowed */
    int count;
} yd_plots;

/* Sections from `first` up, along y. */
typedef struct yd_storeys {
    int first, count;
} yd_storeys;

typedef struct yd_stack yd_stack;

yd_stack *yd_stack_create(const yd_flora *flora);
void yd_stack_destroy(yd_stack *stack);

/* Builds the stack whose first column is (x, z), from all the plots whose decorations may reach it.
 * Columns that none of them has are unknown. Gives where it lies, which is nowhere if all are. */
yd_storeys yd_stack_build(yd_stack *stack, const yd_plots *plots, int x, int z);

/* A new section, counting from the stack's lowest. */
const yd_section *yd_stack_section(yd_stack *stack, int number);

/* Appends each node of a trunk or a crown. */
void yd_stack_trees(const yd_stack *stack, yd_tree_nodes *nodes);

#endif
