#include "support/served.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/tree.h"
#include "far/lines.h"
#include "serve/site.h"

served_world *create_world(const char *name) {
    served_world *world = YD_NEW(served_world, 1);
    world->folder = yd_format("%s", scratch_path(name));
    world->cache = yd_format("%s-cache", world->folder);
    world->names = yd_names_create();
    world->codec = yd_codec_create(world->names);
    yd_error error;
    assert_ok(yd_make_folders(site_path(world, ""), &error), error);
    write_site_file(world, "../world.mt", "gameid = test\n", 14);
    enum { LAST = PLOT_REACH - 1 };
    set_box(world, (int[]){-PLOT_REACH, -PLOT_HEIGHT, -PLOT_REACH}, (int[]){LAST, -1, LAST}, STONE,
            0);
    set_box(world, (int[]){-PLOT_REACH, 0, -PLOT_REACH}, (int[]){LAST, PLOT_HEIGHT - 1, LAST}, AIR,
            YD_SUNLIGHT);
    return world;
}

void destroy_world(served_world *world) {
    look_again(world);
    sqlite3_close(world->map.db);
    yd_codec_destroy(world->codec);
    yd_names_destroy(world->names);
    free(world->folder);
    free(world->cache);
    free(world);
}

test_block *block_at(served_world *world, const int at[3]) {
    return &world->blocks[(at[0] + PLOT_REACH) / YD_BLOCK_WIDTH]
                         [(at[1] + PLOT_HEIGHT) / YD_BLOCK_WIDTH]
                         [(at[2] + PLOT_REACH) / YD_BLOCK_WIDTH];
}

static int number_of(const int at[3]) {
    return yd_node_number((yd_node_position){{at[0], at[1], at[2]}});
}

test_node node_in(served_world *world, const int at[3]) {
    return block_at(world, at)->nodes[number_of(at)];
}

void set_node(served_world *world, const int at[3], test_node node, int light, int param2) {
    test_block *block = block_at(world, at);
    block->nodes[number_of(at)] = (uint8_t)node;
    block->param1[number_of(at)] = (uint8_t)light;
    block->param2[number_of(at)] = (uint8_t)param2;
}

void set_box(served_world *world, const int low[3], const int high[3], test_node node, int light) {
    for (int z = low[2]; z <= high[2]; z++) {
        for (int y = low[1]; y <= high[1]; y++) {
            for (int x = low[0]; x <= high[0]; x++) {
                set_node(world, (int[]){x, y, z}, node, light, 0);
            }
        }
    }
}

void save_world(served_world *world) {
    if (!world->map.db) {
        world->map = create_map(world->folder, true);
    }
    run_sql(&world->map, "BEGIN");
    for (int y = -PLOT_HEIGHT; y < PLOT_HEIGHT; y += YD_BLOCK_WIDTH) {
        for (int column = 0; column < 4; column++) {
            int at[3] = {column % 2 - 1, y, column / 2 - 1};
            yd_bytes bytes = encode_block(block_at(world, at));
            put_bytes(&world->map, (int[]){at[0], y / YD_BLOCK_WIDTH, at[2]}, bytes.items,
                      bytes.count);
            free(bytes.items);
        }
    }
    run_sql(&world->map, "COMMIT");
}

/* The site */

const char *site_path(const served_world *world, const char *name) {
    static char path[4096];
    snprintf(path, sizeof path, "%s/yonder/%s", world->folder, name);
    return path;
}

void write_site_file(const served_world *world, const char *name, const void *data, size_t size) {
    save_file(site_path(world, name), data, size);
}

void write_rules(const served_world *world, const char *lines) {
    char *text = yd_format("yonder 1\n%s", lines);
    write_site_file(world, "rules", text, strlen(text));
    free(text);
}

bool site_file_mentions(const served_world *world, const char *name, const char *part) {
    yd_error ignored;
    char *text = yd_text_load(site_path(world, name), &ignored);
    bool found = text && strstr(text, part);
    free(text);
    return found;
}

yd_service *create_service(const served_world *world, int threads) {
    yd_service_desc desc = {.world = world->folder,
                            .cache_folder = world->cache,
                            .threads = threads,
                            .awaits_map = true};
    yd_error error;
    yd_service *service = yd_service_create(&desc, &error);
    assert_ok(service, error);
    return service;
}

yd_service_totals serve_once(served_world *world, int threads) {
    yd_service *service = create_service(world, threads);
    yd_error error;
    assert_ok(yd_service_run_once(service, &error), error);
    yd_service_totals totals = yd_service_totals_of(service);
    yd_service_destroy(service);
    look_again(world);
    return totals;
}

/* What is published */

void look_again(served_world *world) {
    for (size_t i = 0; i < world->sections.capacity; i++) {
        const yd_table_entry *entry = &world->sections.entries[i];
        yd_section_release(entry->key ? entry->value : nullptr);
    }
    yd_table_clear(&world->sections);
}

static const yd_section *decode_child(served_world *world, yd_string family, yd_key key) {
    yd_reader lines = yd_reader_of(family);
    yd_reader hashes = yd_reader_of(yd_read_until(&lines, '\n'));
    yd_string hash = {};
    yd_string line = {};
    for (int octant = 0; octant <= yd_key_octant(key); octant++) {
        hash = yd_read_until(&hashes, ' ');
        line = yd_read_until(&lines, '\n');
    }
    yd_bytes bytes = {};
    yd_bytes expected = {};
    assert_true(yd_line_read(line, &bytes));
    yd_hash_write(&expected, yd_string_of_bytes(&bytes));
    assert_true(yd_strings_equal(hash, yd_string_of_bytes(&expected)));
    const yd_section *section =
        bytes.count ? yd_codec_decode(world->codec, bytes.items, bytes.count, key.level) : nullptr;
    assert_true(section || bytes.count == 0);
    free(bytes.items);
    free(expected.items);
    return section;
}

static const yd_section *read_section(served_world *world, yd_key key) {
    yd_key parent = yd_key_parent(key);
    const int *at = parent.at;
    char *name = yd_format("horizon/%d/%d_%d/%d_%d_%d", parent.level, at[0] >> 4, at[2] >> 4, at[0],
                           at[1], at[2]);
    yd_bytes family = {};
    yd_error ignored;
    const yd_section *section = yd_read_file(site_path(world, name), 1, &family, &ignored)
                                    ? decode_child(world, yd_string_of_bytes(&family), key)
                                    : nullptr;
    free(family.items);
    free(name);
    return section;
}

yd_cell published_cell(served_world *world, const int at[3], int level, uint8_t *light) {
    yd_key key = yd_key_of_node(at, level);
    if (!yd_table_has(&world->sections, yd_key_pack(key))) {
        yd_table_put(&world->sections, yd_key_pack(key), (void *)read_section(world, key));
    }
    const yd_section *section = yd_table_get(&world->sections, yd_key_pack(key));
    int cell = yd_cell_around(at, level);
    if (light) {
        *light = section ? *yd_section_lights(section, cell) : 0;
    }
    return section ? *yd_section_cell(section, cell) : (yd_cell){};
}

const char *published_name(served_world *world, const int at[3]) {
    yd_cell cell = published_cell(world, at, 0, nullptr);
    uint16_t name = yd_material_name(yd_material_of_node(&cell));
    if (!yd_cell_known(&cell)) {
        return "?";
    }
    return name ? yd_names_text(world->names, name).text : "air";
}

static bool add_file(void *context, const yd_tree_entry *entry, yd_error *) {
    if (S_ISREG(entry->status.st_mode)) {
        yd_bytes bytes = load_file(entry->path);
        *(uint64_t *)context += yd_scatter(yd_key_of_text(yd_string_of(entry->relative))) ^
                                yd_key_of_text(yd_string_of_bytes(&bytes));
        free(bytes.items);
    }
    return true;
}

static bool is_not_shipped(const char *name) {
    return strcmp(name, "changes") == 0 || strcmp(name, "following") == 0 ||
           strcmp(name, "rules") == 0;
}

uint64_t hash_of_files(const served_world *world) {
    uint64_t hash = 0;
    yd_error error;
    char *site = yd_format("%s/yonder", world->folder);
    assert_ok(yd_walk_tree(site, &(yd_tree_walk){is_not_shipped, add_file, &hash}, &error), error);
    free(site);
    return hash;
}
