#include "play/lookout.h"

#include "base/numbers.h"
#include "far/stream.h"
#include "goanna/client.h"

/* Our mod names its channel as the player joins. On Goanna's, everyone hears where we look. */
constexpr double OFFER_DUE_S = 1;

static const char *find_offer(const yd_hud *hud) {
    for (size_t i = 0; i < hud->elements.count; i++) {
        const char *name = hud->elements.items[i].name;
        if (name && strncmp(name, YD_STREAM_PREFIX, strlen(YD_STREAM_PREFIX)) == 0) {
            return name;
        }
    }
    return nullptr;
}

static yd_outlook outlook_of(const yd_game *game) {
    const yd_intent *intent = &game->intent;
    yd_outlook outlook = {
        .fov = intent->fov,
        .far_nodes = fmin(intent->far_nodes, game->rules.fog_nodes),
        .block_nodes = yd_game_block_range(game),
        .split_nodes = intent->split_nodes,
    };
    yd_game_eye(game, outlook.eye);
    yd_game_gaze(game, outlook.ahead);
    return outlook;
}

void yd_lookout_watch(yd_lookout *lookout, const yd_game *game, double seconds) {
    const char *offer = lookout->offer ? nullptr : find_offer(&game->hud);
    if (offer) {
        lookout->offer = yd_format("%s", offer);
    }
    if (game->placed && game->nodes) {
        lookout->placed_s += seconds;
        lookout->outlook = outlook_of(game);
    }
}

static const yd_dialect *choose_dialect(const yd_lookout *lookout) {
    if (lookout->choice == YD_NO_HORIZON || lookout->placed_s == 0) {
        return nullptr;
    }
    if (lookout->choice == YD_ANY_HORIZON && lookout->offer) {
        return &yd_stream_dialect;
    }
    bool is_due = lookout->choice == YD_GOANNA_HORIZON || lookout->placed_s > OFFER_DUE_S;
    return is_due ? &yd_goanna_dialect : nullptr;
}

static bool tune_in(yd_lookout *lookout, const yd_dialect *dialect, const yd_game *game,
                    yd_outbox *outbox, yd_error *error) {
    yd_fetcher_desc desc = {
        .dialect = dialect,
        .channel = dialect == &yd_stream_dialect ? lookout->offer : YD_GOANNA_CHANNEL,
        .horizon = lookout->horizon,
        .exchange = {.player = game->desc.player,
                     .forecast = lookout->forecast,
                     .requests = lookout->requests,
                     .gates = lookout->gates,
                     .outlook = lookout->outlook,
                     .class_of = lookout->class_of,
                     .context = game->nodes},
    };
    bool ok = yd_fetcher_finish(lookout->fetcher, outbox, error);
    lookout->dialect = dialect;
    lookout->fetcher = ok ? yd_fetcher_create(&desc, outbox, error) : nullptr;
    return lookout->fetcher != nullptr;
}

bool yd_lookout_step(yd_lookout *lookout, const yd_game *game, yd_outbox *outbox, yd_error *error) {
    const yd_dialect *dialect = choose_dialect(lookout);
    if (dialect != lookout->dialect && !tune_in(lookout, dialect, game, outbox, error)) {
        return false;
    }
    if (!lookout->fetcher) {
        lookout->state.awaited = lookout->choice != YD_NO_HORIZON; /* the server's offer */
        return true;
    }
    return yd_fetcher_trade(lookout->fetcher, &lookout->outlook, outbox, &lookout->state, error);
}

void yd_lookout_hear(yd_lookout *lookout, yd_reader fields) {
    if (lookout->fetcher) {
        yd_fetcher_hear(lookout->fetcher, fields);
    }
}

bool yd_lookout_finish(yd_lookout *lookout, yd_error *error) {
    bool ok = yd_fetcher_finish(lookout->fetcher, nullptr, error);
    free(lookout->offer);
    lookout->fetcher = nullptr;
    lookout->offer = nullptr;
    return ok;
}
