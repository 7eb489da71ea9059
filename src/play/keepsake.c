#include "play/keepsake.h"

#include "base/numbers.h"

#include <xxhash.h>

constexpr double LONGEST_FETCH_S = 300;

static bool load_file(void *media, yd_string name, yd_bytes *content) {
    return yd_media_load(media, name, content);
}

static uint64_t mixed(uint64_t stamp, yd_string text) {
    return XXH3_64bits_withSeed(text.text, text.length, stamp);
}

yd_assets *yd_keep_assets(const yd_game *game, const char *path, const yd_texture_pack *pack,
                          yd_error *error) {
    yd_assets_parts parts = {
        .stamp = yd_media_stamp(game->media),
        .nodes = game->nodes,
        .aliases = yd_items_aliases(game->items),
        .file_names = yd_media_names(game->media),
        .finder = {load_file, game->media},
    };
    parts.stamp = mixed(mixed(parts.stamp, parts.aliases), yd_nodes_plain(game->nodes));
    yd_assets *assets = yd_assets_open(path, pack);
    if (assets && yd_assets_stamp(assets) == parts.stamp) {
        return assets;
    }
    yd_assets_destroy(assets);
    if (!yd_assets_save(path, &parts, error)) {
        return nullptr;
    }
    assets = yd_assets_open(path, pack);
    if (!assets) {
        yd_error_set(error, "%s: cannot read what was just written", path);
    }
    return assets;
}

/* The game is never stepped, so it never says that it is ready. */
static bool await_description(yd_link *link, yd_game *game, yd_error *error) {
    double until_s = yd_now_s() + LONGEST_FETCH_S;
    while (!yd_game_is_described(game)) {
        yd_reader message;
        yd_arrival arrival = yd_link_receive(link, until_s, &message, error);
        if (arrival == YD_NOTHING_ARRIVED) {
            return yd_fail(error, "the server had not sent its definitions after %.0f seconds",
                           LONGEST_FETCH_S);
        }
        if (arrival != YD_MESSAGE_ARRIVED || !yd_game_receive(game, message, error)) {
            return false;
        }
        yd_link_send(link, &game->outbox);
    }
    return true;
}

yd_assets *yd_fetch_assets(const yd_address *address, const char *password, const char *path,
                           const yd_texture_pack *pack, yd_error *error) {
    yd_link *link = yd_link_connect(address, error);
    yd_credentials credentials = {address->player, password, true};
    yd_welcome welcome;
    yd_game *game = nullptr;
    if (link && yd_log_in(link, &credentials, &welcome, error) == YD_LOGGED_IN) {
        game = yd_game_create(&(yd_game_desc){.protocol = welcome.protocol, .fetches_media = true});
    }
    bool described = game && await_description(link, game, error);
    yd_link_close(link);
    yd_assets *assets = described ? yd_keep_assets(game, path, pack, error) : nullptr;
    yd_game_destroy(game);
    return assets;
}
