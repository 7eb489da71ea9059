/* race_search.c: one lookup, in the archive, then the folder, and then at the service. A file that
 * cannot make a texture ready does not end the search. */
#include "base/writer.h"
#include "region/jpeg2000.h"
#include "region/race_parts.h"
#include "region/texture.h"

#include <errno.h>
#include <unistd.h>

typedef struct search {
    yd_race *race;
    yd_asset_lookup *lookup;
    size_t tried_length; /* of the start of a download */
    bool has_shown_start;
    bool has_more;
} search;

static bool try_texture(search *self, yd_string file) {
    yd_race *race = self->race;
    yd_bitmap *coarse = nullptr;
    TEMP_FAILURE_RETRY(sem_wait(&race->coarse_turns));
    if (!race->crew.stopping) {
        coarse = yd_texture_asset_decode_coarse(file, race->max_side, &self->has_more);
    }
    sem_post(&race->coarse_turns);
    if (coarse) {
        yd_race_show(race, self->lookup, coarse);
    }
    return coarse != nullptr;
}

static bool try_file(search *self, const yd_bytes *file) {
    if (self->lookup->kind == YD_TEXTURE_ASSET) {
        return try_texture(self, yd_string_of_bytes(file));
    }
    yd_layer_material material;
    bool is_sound = yd_layer_material_parse(yd_string_of_bytes(file), &material);
    yd_race_load(self->race, self->lookup, &material, !is_sound);
    return true;
}

/* The start of a codestream holds all of the picture, coarsely. Trying again only once it has grown
 * by a share keeps the work in proportion to the file. */
static void try_start(void *context, yd_string so_far) {
    search *self = context;
    if (!self->has_shown_start && so_far.length > self->tried_length + self->tried_length / 8 &&
        yd_is_jpeg2000(so_far)) {
        self->tried_length = so_far.length;
        self->has_shown_start = try_texture(self, so_far);
    }
}

static bool try_archive(search *self, yd_bytes *file) {
    return yd_estate_asset(self->race->estate, self->lookup->id, self->lookup->kind, file) &&
           try_file(self, file);
}

static bool try_folder(search *self, yd_bytes *file) {
    const yd_asset_folder *folder = self->race->folder;
    size_t next = 0;
    while (folder &&
           yd_asset_folder_read(folder, self->lookup->id, self->lookup->kind, &next, file)) {
        if (try_file(self, file)) {
            return true;
        }
    }
    return false;
}

/* Part of a texture may do, but a material must come whole. */
static bool try_service(search *self, yd_bytes *file) {
    if (!self->race->service) {
        return false;
    }
    bool is_texture = self->lookup->kind == YD_TEXTURE_ASSET;
    yd_asset_service_request request = {self->lookup->id, self->lookup->kind,
                                        is_texture ? try_start : nullptr, self};
    bool is_whole = yd_asset_service_get(self->race->service, &request, file);
    return (is_whole || is_texture) && try_file(self, file);
}

void yd_race_search(yd_race *race, yd_asset_lookup *lookup, yd_bytes *file) {
    search self = {.race = race, .lookup = lookup};
    bool found = try_archive(&self, file) || try_folder(&self, file) || try_service(&self, file);
    if (!found || !self.has_more) {
        free(file->items);
        *file = (yd_bytes){};
    }
}
