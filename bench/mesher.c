/* Times the mesher, on one thread, over each level 0 section of a world that has something to draw.
 *
 *     mesher-bench WORLD CACHE [CELLS]
 *
 * It prints a JSON object for each kind of mesh. Only the mesher's own processor time counts, and
 * not that of reading sections. CELLS gets the same sections for another mesher to read, as text:
 *
 *     section X Y Z        its lowest node; then runs of its 32768 cells, along x, then z, then y
 *     COUNT MATERIAL       0 has no box, as air and plants have none; 255 is unknown
 */
#include "mesh/mesher.h"
#include "mesh/shape.h"
#include "sources/source.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <xxhash.h>

enum { UNKNOWN_MATERIAL = 255, TRIALS = 3 };

typedef struct trial {
    const char *name;
    unsigned kind;
    double seconds;
    uint64_t faces, quads, hash;
} trial;

typedef struct bench {
    yd_terrain_reader *reader;
    yd_skins *skins;
    yd_mesher *mesher;
    FILE *cells; /* may be null */
    int sections;
    trial trials[TRIALS];
    yd_error error;
} bench;

static double thread_time_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Cells that look the same get the same number, so that the other mesher can merge them too. */
static int material_of(const yd_cell *cell, const yd_mesh_input *input) {
    yd_shape shape = yd_shape_of(cell, input);
    if (shape.traits & YD_SHAPE_UNKNOWN) {
        return UNKNOWN_MATERIAL;
    }
    return shape.part_count == 0 ? 0 : 1 + shape.parts[0].row % (UNKNOWN_MATERIAL - 1);
}

static void write_cells(FILE *file, const yd_mesh_input *input) {
    const yd_section *section = input->around[YD_MIDDLE];
    int *materials = YD_NEW(int, (size_t)section->palette_size);
    for (int index = 0; index < section->palette_size; index++) {
        materials[index] = material_of(&section->palette[index], input);
    }
    fprintf(file, "section %d %d %d\n", yd_key_first_node(input->key, YD_X),
            yd_key_first_node(input->key, YD_Y), yd_key_first_node(input->key, YD_Z));
    for (int start = 0, end = 0; start < YD_SECTION_CELLS; start = end) {
        int material = materials[*yd_section_indices(section, start)];
        while (end < YD_SECTION_CELLS && materials[*yd_section_indices(section, end)] == material) {
            end++;
        }
        fprintf(file, "%d %d\n", end - start, material);
    }
    free(materials);
}

static void run_trial(yd_mesher *mesher, yd_mesh_input *input, trial *tried) {
    yd_mesh mesh;
    input->kind = tried->kind & (yd_skins_nodes(input->skins) ? ~0U : ~(unsigned)YD_MESH_SHAPED);
    double start_s = thread_time_s();
    const yd_unit *units = yd_mesher_run(mesher, input, &mesh);
    tried->seconds += thread_time_s() - start_s;
    tried->faces += mesh.faces;
    tried->quads += mesh.surface_quads;
    tried->hash += XXH3_64bits(units, yd_mesh_unit_count(&mesh) * sizeof *units);
}

static bool mesh_section(bench *work, yd_key key) {
    yd_mesh_input input = {.key = key, .skins = work->skins};
    bool ok = true;
    for (int i = 0; ok && i < YD_AROUND; i++) {
        ok = yd_terrain_read(work->reader, yd_key_around(key, i), &input.around[i], &work->error);
    }
    if (ok) {
        /* A material's skin is made once in a run, from files. That is not meshing. */
        for (int index = 0; index < input.around[YD_MIDDLE]->palette_size; index++) {
            yd_shape_of(&input.around[YD_MIDDLE]->palette[index], &input);
        }
        if (work->cells) {
            write_cells(work->cells, &input);
        }
        /* They take turns to go first, since the others find the cells in the processor's cache. */
        for (int i = 0; i < TRIALS; i++) {
            run_trial(work->mesher, &input, &work->trials[(work->sections + i) % TRIALS]);
        }
        work->sections++;
    }
    for (int i = 0; i < YD_AROUND; i++) {
        yd_section_release(input.around[i]);
    }
    return ok;
}

static bool descend(bench *work, yd_key key) {
    if (key.level == 0) {
        return mesh_section(work, key);
    }
    const yd_section *section = nullptr;
    bool ok = yd_terrain_read(work->reader, key, &section, &work->error);
    uint32_t children = section ? section->summary.children : 0;
    yd_section_release(section);
    while (ok && children) {
        ok = descend(work, yd_key_child(key, yd_take_bit(&children)));
    }
    return ok;
}

static bool mesh_world(bench *work, yd_source *source) {
    work->skins = yd_source_create_skins(source, yd_source_assets(source), false);
    work->reader = yd_terrain_reader_create(yd_source_terrain(source));
    work->mesher = yd_mesher_create();
    bool ok = true;
    for (int octant = 0; ok && octant < YD_OCTANTS; octant++) {
        ok = descend(work, yd_key_root(octant));
    }
    yd_mesher_destroy(work->mesher);
    yd_terrain_reader_destroy(work->reader);
    yd_skins_destroy(work->skins);
    return ok;
}

static void print_trial(const trial *tried, int sections) {
    printf("{\"kind\": \"%s\", \"seconds\": %.4f, \"sections\": %d, \"faces\": %" PRIu64
           ", \"quads\": %" PRIu64 ", \"hash\": \"%016" PRIx64 "\"}\n",
           tried->name, tried->seconds, sections, tried->faces, tried->quads, tried->hash);
}

int main(int count, char **arguments) {
    if (count < 3 || count > 4) {
        fprintf(stderr, "usage: mesher-bench WORLD CACHE [CELLS]\n");
        return 2;
    }
    bench work = {.trials = {{.name = "near", .kind = YD_MESH_SMOOTH | YD_MESH_SHAPED},
                             {.name = "far"},
                             {.name = "interior", .kind = YD_MESH_INTERIOR}}};
    work.cells = count == 4 ? fopen(arguments[3], "we") : nullptr;
    if (count == 4 && !work.cells) {
        perror(arguments[3]);
        return 1;
    }
    yd_source_desc desc = {
        .path = arguments[1], .cache_folder = arguments[2], .budget_bytes = 64 * YD_MIB};
    yd_source *source = yd_source_open(&desc, &work.error);
    bool ok =
        source &&
        yd_source_refresh(source, &(yd_pyramid_desc){.threads = yd_thread_count(0)}, &work.error) &&
        mesh_world(&work, source);
    yd_source_close(source);
    if (work.cells && fclose(work.cells) != 0) {
        ok = yd_fail(&work.error, "%s: cannot write the cells", arguments[3]);
    }
    if (!ok) {
        yd_log("%s", work.error.message);
        return 1;
    }
    for (size_t i = 0; i < YD_COUNT(work.trials); i++) {
        print_trial(&work.trials[i], work.sections);
    }
    return 0;
}
