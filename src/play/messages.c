/* What the server says, and which part of the game hears it. */
#include "play/game.h"

#include "base/numbers.h"
#include "luanti/metadata.h"
#include "play/light.h"

enum { GROUND_BUDGET_BYTES = 16 << 20 };

/* Definitions */

/* A long string that holds one packed stream. */
static yd_bytes read_packed(yd_reader *fields, yd_packing packing) {
    yd_reader packed = yd_reader_of(yd_read_long_string(fields));
    yd_packer packer = {};
    yd_bytes plain = {};
    if (!yd_unpack(&packer, packing, &packed, &plain)) {
        fields->failed = true;
        plain.count = 0;
    }
    yd_packer_destroy(&packer);
    return plain;
}

static yd_bytes read_definitions(const yd_game *game, yd_reader *fields) {
    return read_packed(fields, game->desc.protocol >= YD_PROTOCOL_WITH_ZSTD ? YD_ZSTD : YD_ZLIB);
}

/* Definitions come once: others would change the meaning of the blocks that we have. */
static void hear_nodes(yd_game *game, yd_reader *fields) {
    yd_nodes *nodes = game->nodes ? nullptr : yd_nodes_read(read_definitions(game, fields));
    fields->failed |= !nodes;
    if (nodes) {
        game->nodes = nodes;
        game->ground = yd_ground_create(nodes, GROUND_BUDGET_BYTES);
    }
}

static void hear_items(yd_game *game, yd_reader *fields) {
    yd_items *items =
        game->items ? nullptr : yd_items_read(read_definitions(game, fields), game->desc.protocol);
    fields->failed |= !items;
    game->items = items ? items : game->items;
}

/* The ground */

static void hear_edit(yd_game *game, yd_reader *fields, bool added) {
    yd_node_position place;
    yd_read_place(fields, place.at);
    yd_node node = {.id = YD_AIR_ID};
    bool keeps_metadata = false;
    if (added) {
        node.id = yd_read_u16(fields);
        node.param1 = yd_read_u8(fields);
        node.param2 = yd_read_u8(fields);
        keeps_metadata = yd_read_u8(fields);
    }
    if (fields->failed) {
        return;
    }
    yd_change_node(game->ground, place, node);
    if (!keeps_metadata) {
        yd_ground_set_metadata(game->ground, place, yd_string_of(""));
    }
}

static void hear_metadata(yd_game *game, yd_reader *fields) {
    yd_bytes plain = read_packed(fields, YD_ZLIB);
    yd_metadata_list list = yd_metadata_list_open(yd_reader_of(yd_string_of_bytes(&plain)));
    while (yd_metadata_list_has_more(&list)) {
        yd_node_position place;
        yd_read_place(&list.reader, place.at);
        yd_string record = yd_metadata_list_take(&list);
        if (!list.reader.failed) {
            yd_ground_set_metadata(game->ground, place, record);
        }
    }
    fields->failed |= list.reader.failed;
    free(plain.items);
}

static void hear_of_ground(yd_game *game, int opcode, yd_reader *fields) {
    if (!game->ground) {
        fields->failed = true;
    } else if (opcode == YD_GOT_BLOCK) {
        yd_ground_receive(game->ground, fields);
    } else if (opcode == YD_GOT_METADATA) {
        hear_metadata(game, fields);
    } else {
        hear_edit(game, fields, opcode == YD_GOT_NODE_ADDED);
    }
}

/* The player */

static void hear_move(yd_game *game, yd_reader *fields) {
    yd_body *body = &game->body;
    yd_read_tenths(fields, body->mover.position);
    body->pitch = yd_within(-yd_read_f32(fields), -90, 90);
    body->yaw = remainder(yd_read_f32(fields), 360);
    if (!game->placed || game->desc.motionless) {
        body->yaw = game->desc.yaw ? *game->desc.yaw : body->yaw;
        body->pitch = game->desc.pitch ? *game->desc.pitch : body->pitch;
    }
    game->placed = true;
}

static void add_tenths(yd_reader *fields, double vector[3]) {
    double added[3];
    yd_read_tenths(fields, added);
    for (int axis = 0; axis < 3; axis++) {
        vector[axis] = yd_within(vector[axis] + added[axis], -YD_FARTHEST_NODES, YD_FARTHEST_NODES);
    }
}

static void hear_health(yd_game *game, yd_reader *fields) {
    game->health = yd_read_u16(fields);
    if (game->health > 0 && game->dialog.kind == YD_DEATH_DIALOG) {
        yd_dialog_close(&game->dialog);
    }
}

static void hear_inventory(yd_game *game, yd_reader *fields) {
    yd_string text = game->desc.protocol >= YD_PROTOCOL_WITH_SIZED_INVENTORY
                         ? yd_read_long_string(fields)
                         : yd_read_text(fields, fields->left);
    fields->failed |= !yd_inventory_update(&game->inventory, text);
}

/* Returns what the message is about, or null if it is of no use to us. */
static const char *hear(yd_game *game, int opcode, yd_reader *fields) {
    switch (opcode) {
    case YD_GOT_BLOCK:
    case YD_GOT_METADATA:
    case YD_GOT_NODE_ADDED:
    case YD_GOT_NODE_REMOVED:
        hear_of_ground(game, opcode, fields);
        return opcode == YD_GOT_BLOCK ? "a mapblock" : "an edit";
    case YD_GOT_NODE_DEFINITIONS:
        hear_nodes(game, fields);
        return "node definitions";
    case YD_GOT_ITEM_DEFINITIONS:
        hear_items(game, fields);
        return "item definitions";
    case YD_GOT_MEDIA_LIST:
        yd_media_read_list(game->media, fields, &game->outbox);
        return "a list of media";
    case YD_GOT_MEDIA_OFFER:
        yd_media_read_offer(game->media, fields, &game->outbox);
        return "an offer of media";
    case YD_GOT_MEDIA:
        yd_media_read_files(game->media, fields, &game->outbox);
        yd_icons_forget_misses(&game->icons);
        return "media";
    case YD_GOT_MOVE:
        hear_move(game, fields);
        return "a position";
    case YD_GOT_RELATIVE_MOVE:
        add_tenths(fields, game->body.mover.position);
        return "a move";
    case YD_GOT_PUSH:
        add_tenths(fields, game->body.mover.velocity);
        return "a push";
    case YD_GOT_HEALTH:
        hear_health(game, fields);
        return "health";
    case YD_GOT_DEATH:
        yd_dialog_open_death(&game->dialog);
        return "death";
    case YD_GOT_INVENTORY:
        hear_inventory(game, fields);
        return "an inventory";
    case YD_GOT_CHAT:
        yd_chat_read(&game->chat, fields);
        return "chat";
    case YD_GOT_FORM:
        yd_dialog_read(&game->dialog, fields);
        return "a form";
    case YD_GOT_OBJECT_LIST:
        yd_objects_read_list(&game->objects, fields, &game->rules);
        return "a list of objects";
    case YD_GOT_OBJECT_NEWS:
        yd_objects_read_news(&game->objects, fields, &game->rules);
        return "news of objects";
    default:
        return nullptr;
    }
}

static const char *hear_rule(yd_rules *rules, int opcode, yd_reader *fields) {
    switch (opcode) {
    case YD_GOT_MOVEMENT:
        yd_rules_read_movement(rules, fields);
        return "physics";
    case YD_GOT_PRIVILEGES:
        yd_rules_read_privileges(rules, fields);
        return "privileges";
    case YD_GOT_SKY:
        rules->fog_nodes = yd_sky_read(&rules->sky, fields);
        return "a sky";
    case YD_GOT_SUN:
        yd_sky_read_sun(&rules->sky, fields);
        return "a sun";
    case YD_GOT_MOON:
        yd_sky_read_moon(&rules->sky, fields);
        return "a moon";
    case YD_GOT_STARS:
        yd_sky_read_stars(&rules->sky, fields);
        return "stars";
    case YD_GOT_CLOUDS:
        yd_sky_read_clouds(&rules->sky, fields);
        return "clouds";
    case YD_GOT_TIME:
        yd_rules_read_time(rules, fields);
        return "the time of day";
    case YD_GOT_DAYLIGHT:
        yd_rules_read_daylight(rules, fields);
        return "daylight";
    case YD_GOT_FOV:
        yd_rules_read_fov(rules, fields);
        return "a field of view";
    case YD_GOT_EYE_OFFSET:
        yd_read_tenths(fields, rules->eye_offset);
        return "the eye's offset";
    default:
        return nullptr;
    }
}

static const char *hear_of_hud(yd_hud *hud, int opcode, yd_reader *fields) {
    switch (opcode) {
    case YD_GOT_HUD_ADDED:
        yd_hud_read_addition(hud, fields);
        return "a HUD element";
    case YD_GOT_HUD_CHANGED:
        yd_hud_read_change(hud, fields);
        return "a change to the HUD";
    case YD_GOT_HUD_REMOVED:
        yd_hud_read_removal(hud, fields);
        return "a removal from the HUD";
    case YD_GOT_HUD_FLAGS:
        yd_hud_read_flags(hud, fields);
        return "the HUD's flags";
    case YD_GOT_HUD_SETTING:
        yd_hud_read_setting(hud, fields);
        return "a setting of the HUD";
    case YD_GOT_MINIMAP_MODES:
        yd_hud_read_minimap_modes(hud, fields);
        return "the minimap's modes";
    default:
        return nullptr;
    }
}

bool yd_game_receive(yd_game *game, yd_reader message, yd_error *error) {
    size_t size = message.left;
    int opcode = yd_read_u16(&message);
    if (opcode != YD_GOT_BLOCK) {
        game->hands.unanswered.count = 0;
    }
    const char *subject = hear(game, opcode, &message);
    subject = subject ? subject : hear_rule(&game->rules, opcode, &message);
    subject = subject ? subject : hear_of_hud(&game->hud, opcode, &message);
    return !message.failed ||
           yd_fail(error,
                   "the server sent %s in a message that is malformed, out of turn or past a limit "
                   "(0x%02X, %zu bytes); what is stored is unharmed",
                   subject ? subject : "nothing", (unsigned)opcode, size);
}
