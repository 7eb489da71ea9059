#include "support/races.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

enum { MOST_GLANCES = 120'000 };

void prepare_race(race_trial *self) {
    static int count;
    char name[32];
    snprintf(name, sizeof name, "served-%d", count++);
    *self = (race_trial){.folder = scratch_path(name), .patience_s = 1000};
    self->server = start_asset_server(self->folder);
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        self->region.layers[layer] = asset_id(layer + 1);
    }
    self->estate.regions.items = &self->region;
    self->estate.regions.count = 1;
}

void start_race(race_trial *self, const char *path) {
    yd_error error;
    char *url = yd_format("%s%s", asset_server_url(self->server), path);
    yd_race_desc desc = {.service_url = url, .patience_s = self->patience_s};
    self->race = yd_race_start(&self->estate, &desc, &error);
    free(url);
    assert_ok(self->race, error);
}

void end_race(race_trial *self) {
    yd_race_stop(self->race);
    stop_asset_server(self->server);
    yd_layers_release(self->now);
}

void look_at_layers(race_trial *self) {
    const yd_layers *before = self->now;
    self->now = yd_race_layers(self->race, 0);
    assert_true(!before || self->now == before || self->now->revision > before->revision);
    yd_layers_release(before);
}

void finish_race(race_trial *self) {
    yd_race_wait(self->race);
    look_at_layers(self);
    assert_true(self->now->is_settled && self->now->suits_a_map && !self->now->is_blank);
}

void look_at_race_again(race_trial *self, int glances) {
    assert_true(glances < MOST_GLANCES);
    poll(nullptr, 0, 1);
    look_at_layers(self);
}

static char letter_of(const yd_layer *layer) {
    const yd_bitmap *map = layer->maps[YD_BASE_COLOUR_MAP];
    if (!map || layer->is_stand_in) {
        return map ? 's' : '-';
    }
    for (int i = 0; i < YD_LAYERS; i++) {
        if (memcmp(&map->pixels[0], &LAYER_COLOURS[i], sizeof(yd_pixel)) == 0) {
            return "RGBY"[i];
        }
    }
    return '?';
}

void assert_layers(const yd_layers *layers, const char *expected) {
    char letters[YD_LAYERS + 1] = {};
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        letters[layer] = letter_of(&layers->items[layer]);
    }
    assert_string_equal(letters, expected);
}

const char *what_race_says(race_trial *self, const char *path) {
    static char said[1024];
    int terminal = dup(STDERR_FILENO);
    int file = open(scratch_path("said"), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (terminal < 0 || file < 0) {
        fail_with("cannot keep what is said");
    }
    dup2(file, STDERR_FILENO);
    start_race(self, path);
    yd_race_wait(self->race);
    dup2(terminal, STDERR_FILENO);
    memset(said, 0, sizeof said);
    assert_true(pread(file, said, sizeof said - 1, 0) >= 0);
    close(file);
    close(terminal);
    finish_race(self);
    return said;
}
