#include "goanna/preview.h"

#include "base/numbers.h"
#include "base/table.h"
#include "goanna/survey.h"

constexpr double WORLD_NODES = 65536;
constexpr double MARGIN_NODES = 16; /* the server may think that the player is a little way off */

struct yd_goanna_preview {
    yd_exchange *exchange;
    const yd_goanna_grant *grant;
    uint64_t shell_revision; /* 0 until a shell has come */
    yd_draft *draft;

    /* Of one revision of the forecast. All are null without one, and the last two with shells. */
    yd_horizon_writer *writer;
    yd_goanna_translator *translator;
    yd_goanna_tiles *tiles;
    yd_goanna_survey *survey;
};

yd_goanna_preview *yd_goanna_preview_create(yd_exchange *exchange, const yd_goanna_grant *grant) {
    yd_goanna_preview *preview = YD_NEW(yd_goanna_preview, 1);
    preview->exchange = exchange;
    preview->grant = grant;
    preview->draft = yd_draft_create();
    return preview;
}

static void drop_revision(yd_goanna_preview *preview) {
    yd_goanna_survey_destroy(preview->survey);
    yd_goanna_tiles_destroy(preview->tiles);
    yd_goanna_translator_destroy(preview->translator);
    preview->survey = nullptr;
    preview->tiles = nullptr;
    preview->translator = nullptr;
}

void yd_goanna_preview_destroy(yd_goanna_preview *preview) {
    if (preview) {
        drop_revision(preview);
        yd_draft_destroy(preview->draft);
        free(preview);
    }
}

static bool has_tiles(const yd_goanna_preview *preview) {
    const yd_goanna_grant *grant = preview->grant;
    return preview->exchange->forecast && grant->rendering && grant->surface_version > 0 &&
           grant->surface_revision[0] && grant->provider_nodes > 0;
}

double yd_goanna_preview_range(const yd_goanna_preview *preview) {
    return has_tiles(preview) ? fmin(preview->grant->provider_nodes, WORLD_NODES) : 0;
}

/* Revisions */

static uint64_t revision_of(const yd_goanna_preview *preview) {
    const yd_goanna_grant *grant = preview->grant;
    if (!has_tiles(preview)) {
        return grant->rendering ? preview->shell_revision : 0;
    }
    uint64_t named = yd_key_of_text(yd_string_of(grant->surface_revision));
    return yd_scatter(named + (uint64_t)grant->surface_version) | 1;
}

static void follow_grant(yd_goanna_preview *preview) {
    yd_exchange *exchange = preview->exchange;
    if (!exchange->forecast) {
        return;
    }
    bool is_new = yd_forecast_revise(exchange->forecast, revision_of(preview));
    if (!is_new && preview->writer == yd_forecast_writer(exchange->forecast)) {
        return;
    }
    drop_revision(preview);
    preview->writer = yd_forecast_writer(exchange->forecast);
    if (preview->writer) {
        preview->translator = yd_goanna_translator_create(exchange, preview->writer);
    }
    if (has_tiles(preview)) {
        yd_goanna_tile edition = {.version = preview->grant->surface_version};
        memcpy(edition.revision, preview->grant->surface_revision, sizeof edition.revision);
        preview->tiles = yd_goanna_tiles_create(exchange, preview->translator, &edition);
        preview->survey = yd_goanna_survey_create(exchange, preview->tiles, preview->writer);
    }
}

/* Replies */

void yd_goanna_preview_hear(yd_goanna_preview *preview, const yd_goanna_message *message) {
    follow_grant(preview);
    if (preview->tiles) {
        yd_goanna_tiles_hear(preview->tiles, message);
    }
}

const yd_section *yd_goanna_preview_take_shell(yd_goanna_preview *preview, yd_key area,
                                               const yd_goanna_summary *summary,
                                               const yd_goanna_palette *palette) {
    if (!preview->exchange->forecast || has_tiles(preview)) {
        return nullptr;
    }
    if (!preview->shell_revision) { /* shells have none, so those of another visit are no good */
        preview->shell_revision = yd_scatter((uint64_t)(preview->exchange->now_s * 1e6)) | 1;
    }
    follow_grant(preview);
    yd_goanna_setting setting = {.is_predicted = true};
    const yd_section *section = nullptr;
    yd_error error;
    bool ok =
        yd_horizon_get(preview->writer, yd_key_neighbour(area, YD_UP), &setting.above, &error);
    if (ok) {
        yd_goanna_translator_use(preview->translator, palette);
        yd_goanna_translate_summary(preview->translator, summary, setting, preview->draft);
        section = yd_draft_finish_leaf(preview->draft);
        ok = yd_horizon_put(preview->writer, area, section, &error);
    }
    if (!ok) {
        yd_forecast_spoil(preview->exchange->forecast, &error);
    }
    yd_section_release(setting.above);
    return section;
}

/* Steps */

void yd_goanna_preview_step(yd_goanna_preview *preview) {
    follow_grant(preview);
    double range_nodes = fmax(yd_goanna_preview_range(preview) - MARGIN_NODES, 0);
    yd_error error;
    if (preview->survey && !yd_goanna_survey_step(preview->survey, range_nodes, &error)) {
        yd_forecast_spoil(preview->exchange->forecast, &error);
    }
}

void yd_goanna_preview_commit(yd_goanna_preview *preview) {
    int top_level = preview->tiles ? YD_GOANNA_OVERVIEW_LEVEL : YD_GOANNA_AREA_LEVEL;
    yd_error error;
    if (preview->writer && !yd_horizon_commit(preview->writer, top_level, &error)) {
        yd_forecast_spoil(preview->exchange->forecast, &error);
    }
}
