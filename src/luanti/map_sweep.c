#include "luanti/map_sweep.h"

#include "luanti/map_link.h"
#include "luanti/pages.h"

#include <stdatomic.h>
#include <strings.h>

enum { RUNS_BETWEEN_CHECKS = 128 }; /* so that a server's save does not cost a whole sweep */
enum { X, Y, Z, POS, DATA, COLUMNS };

typedef struct sweep {
    const yd_map_sweep_desc *desc;
    yd_map_link link;
    uint32_t root;       /* 0 if the table is not one that we can read */
    int fields[COLUMNS]; /* which of a row's each column is */
    yd_table_pages pages;
    atomic_bool spoilt;
    yd_page_buffer buffers[YD_MAX_THREADS];
} sweep;

typedef struct sweeper {
    const sweep *work;
    void *context;
} sweeper;

/* A generated column may have no field, which would shift the others. */
static int find_table(yd_map_link *link, void *context) {
    static const char *const names[COLUMNS] = {"x", "y", "z", "pos", "data"};
    static const char sql[] =
        "SELECT rootpage, cid, info.name, hidden FROM sqlite_schema AS listed, "
        "pragma_table_xinfo('blocks') AS info "
        "WHERE listed.type = 'table' AND listed.name = 'blocks' COLLATE NOCASE";
    sweep *work = context;
    sqlite3_stmt *query = nullptr;
    bool plain = yd_map_link_query(link, 0, sql, (double[4]){}, &query) == SQLITE_OK;
    work->root = 0;
    while (plain && sqlite3_step(query) == SQLITE_ROW) {
        const char *name = (const char *)sqlite3_column_text(query, 2);
        plain = name && sqlite3_column_int(query, 3) == 0;
        work->root = plain ? (uint32_t)sqlite3_column_int64(query, 0) : 0;
        for (int column = 0; plain && column < COLUMNS; column++) {
            if (strcasecmp(name, names[column]) == 0) {
                work->fields[column] = sqlite3_column_int(query, 1);
            }
        }
    }
    return sqlite3_reset(query);
}

/* Null if the row is too short to have it. */
static const struct yd_row_field *field_of(const sweep *work, const yd_table_row *row, int column) {
    return work->fields[column] < row->field_count ? &row->fields[work->fields[column]] : nullptr;
}

/* A lone key of type INTEGER is stored only as the row's number. */
static bool read_key(const sweep *work, const yd_table_row *row, int column, int64_t *key) {
    const struct yd_row_field *field = field_of(work, row, column);
    bool is_number = field && column == POS && !work->link.numbered && field->type == YD_FIELD_NULL;
    *key = is_number || !field ? row->number : field->integer;
    return is_number || (field && field->type == YD_FIELD_INTEGER);
}

/* False if a key is not a whole number. Keys that are too large give a place outside the world. */
static bool read_position(const sweep *work, const yd_table_row *row, yd_block_position *position) {
    int64_t key = 0;
    if (work->link.packed) {
        bool understood = read_key(work, row, POS, &key);
        *position = yd_map_key_is_valid((double)key) ? yd_block_of_key(key)
                                                     : (yd_block_position){{YD_BLOCK_REACH}};
        return understood;
    }
    for (int axis = X; axis <= Z; axis++) {
        if (!read_key(work, row, axis, &key)) {
            return false;
        }
        position->at[axis] = key == (int)key ? (int)key : YD_BLOCK_REACH;
    }
    return true;
}

static bool visit_row(void *context, const yd_table_row *row) {
    const sweeper *self = context;
    const struct yd_row_field *data = field_of(self->work, row, DATA);
    yd_block_position position;
    bool understood = data && (data->type == YD_FIELD_BYTES || data->type == YD_FIELD_NULL) &&
                      read_position(self->work, row, &position);
    if (understood && yd_block_is_in_world(position)) {
        self->work->desc->visit(self->context, position, data->bytes.text, data->bytes.length);
    }
    return understood;
}

static bool sweep_run(void *context, int worker, size_t run, yd_error *) {
    sweep *work = context;
    sweeper self = {work, work->desc->contexts[worker]};
    bool checks = (run + 1) % RUNS_BETWEEN_CHECKS == 0;
    if (!work->spoilt &&
        ((checks && !yd_map_link_has_stayed(&work->link.file)) ||
         !yd_table_pages_read(&work->pages, run, &work->buffers[worker], visit_row, &self))) {
        work->spoilt = true;
    }
    return true;
}

static bool sweep_pages(sweep *work, bool *whole, yd_error *error) {
    const yd_map_sweep_desc *desc = work->desc;
    bool ok = true;
    if (yd_table_pages_open(&work->pages, work->link.file.path, work->root)) {
        yd_jobs jobs = {yd_table_pages_runs(&work->pages), desc->threads, sweep_run, work,
                        desc->progress};
        ok = yd_jobs_run(&jobs, error);
        *whole = ok && !work->spoilt && yd_map_link_has_stayed(&work->link.file);
    }
    yd_table_pages_close(&work->pages);
    for (int i = 0; i < desc->threads; i++) {
        yd_page_buffer_destroy(&work->buffers[i]);
    }
    return ok;
}

bool yd_map_sweep_file(const char *path, const yd_map_sweep_desc *desc, bool *whole,
                       yd_error *error) {
    sweep work = {.desc = desc, .link.file.path = path};
    *whole = false;
    bool ok = yd_map_link_read(&work.link, find_table, &work, error);
    yd_map_link_disconnect(&work.link);
    yd_map_journal journal = work.link.file.journal;
    bool has_log = journal == YD_MAP_WAL_LIVE || journal == YD_MAP_WAL_COPIED;
    return ok && (has_log || work.root == 0 || sweep_pages(&work, whole, error));
}
