/* columns.h: a square of columns of nodes, which may be some way apart. Wherever there is a value
 * for each, they run along x in rows, and the rows along z. */
#ifndef YD_COLUMNS_H
#define YD_COLUMNS_H

#include <stdint.h>

typedef struct yd_columns {
    int x, z;  /* of the first */
    int step;  /* nodes from one to the next: from 1 to 1,024 */
    int width; /* how many there are in a row: from 1 to YD_MAX_COLUMNS_WIDE */
} yd_columns;

enum { YD_MAX_COLUMNS_WIDE = 160 }; /* as wide as a mapchunk can be */

static inline int yd_columns_count(yd_columns columns) { return columns.width * columns.width; }

static inline int yd_column_x(yd_columns columns, int column) {
    return columns.x + column % columns.width * columns.step;
}

static inline int yd_column_z(yd_columns columns, int column) {
    return columns.z + column / columns.width * columns.step;
}

#endif
