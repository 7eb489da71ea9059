#include "play/hands.h"

#include "base/numbers.h"
#include "play/light.h"

/* As the protocol numbers them. Starting to dig is also a punch. */
typedef enum action {
    START_DIGGING,
    STOP_DIGGING,
    FINISH_DIGGING,
    PLACE,
    USE,
    USE_ON_NOTHING
} action;

constexpr double USUAL_REACH_NODES = 4;
constexpr double DIG_PAUSE_S = 0.15;
constexpr double PUNCH_PAUSE_S = 0.2;
constexpr double PLACE_PAUSE_S = 0.25;

static void act(yd_game *game, action what, const yd_pointed *pointed) {
    if (game->rules.may_interact) {
        yd_bytes *message = yd_say(&game->outbox, YD_SAY_INTERACTION);
        yd_write_u8(message, what);
        yd_write_u16(message, (size_t)game->intent.slot);
        yd_pointed_write(pointed, message);
        yd_game_write_report(game, message);
    }
}

/* What is held */

static const yd_item_def *def_of(const yd_game *game, const yd_item_stack *stack) {
    return yd_items_get(game->items, yd_item_stack_name(stack));
}

static const yd_item_stack *wielded(const yd_game *game) {
    const yd_item_stack *stack = &game->inventory.main[game->intent.slot];
    return stack->name ? stack : &game->inventory.hand;
}

/* Negative if it has none of its own. */
static double reach_of(const yd_game *game, const yd_item_stack *stack) {
    char *own = yd_string_copy(yd_item_stack_value(stack, "range"));
    double nodes = own[0] ? strtod(own, nullptr) : def_of(game, stack)->range;
    free(own);
    return nodes;
}

static double dig_time_with(const yd_game *game, const yd_item_stack *stack,
                            const yd_node_def *node) {
    yd_string own = yd_item_stack_value(stack, "tool_capabilities");
    yd_string usual = def_of(game, stack)->tool;
    if (own.length > 0) {
        return yd_dig_time_from_json_s(own, node->groups);
    }
    return usual.length > 0 ? yd_dig_time_s(usual, node->groups) : (double)INFINITY;
}

/* The hand digs what the tool cannot. */
static double dig_time_s(const yd_game *game, const yd_node_def *node) {
    static const yd_item_stack bare_hand = {};
    const yd_item_stack *hand = &game->inventory.hand;
    hand = def_of(game, hand)->tool.length > 0 ? hand : &bare_hand;
    double seconds = dig_time_with(game, wielded(game), node);
    return isinf(seconds) ? dig_time_with(game, hand, node) : seconds;
}

static void tell_slot(yd_game *game) {
    game->intent.slot = yd_clamp(game->intent.slot, 0, yd_max(yd_game_slot_count(game) - 1, 0));
    if (game->intent.slot != game->hands.told_slot) {
        game->hands.told_slot = game->intent.slot;
        yd_write_u16(yd_say(&game->outbox, YD_SAY_SLOT), (size_t)game->intent.slot);
    }
}

static void point(yd_game *game) {
    yd_ray ray = {
        .nodes = reach_of(game, wielded(game)),
        .stops_at_liquid = def_of(game, wielded(game))->points_at_liquids,
    };
    yd_game_gaze(game, ray.way);
    ray.nodes = ray.nodes >= 0 ? ray.nodes : reach_of(game, &game->inventory.hand);
    ray.nodes = ray.nodes >= 0 ? ray.nodes : USUAL_REACH_NODES;
    yd_game_eye(game, ray.from);
    game->hands.pointed = yd_point(&ray, game->ground, &game->objects);
    game->hands.pointed_def = yd_ground_def(game->ground, game->hands.pointed.under);
}

/* Digging */

/* Without waiting for the server, which sends the block again if it disagrees. */
static void foresee_dig(yd_game *game) {
    const yd_node_def *def = game->hands.pointed_def;
    yd_node left = {};
    if (def->diggable && yd_nodes_find(game->nodes, def->dig_prediction, &left.id)) {
        yd_node_position place = game->hands.dug.under;
        YD_PUSH(game->hands.unanswered, (yd_dug_node){place, yd_ground_node(game->ground, place)});
        yd_change_node(game->ground, place, left);
    }
}

void yd_hands_take_back(yd_game *game) {
    while (game->hands.unanswered.count > 0) {
        yd_dug_node dug = game->hands.unanswered.items[--game->hands.unanswered.count];
        yd_change_node(game->ground, dug.place, dug.was);
    }
}

static void dig(yd_game *game, double seconds) {
    yd_hands *hands = &game->hands;
    if (!hands->digging) {
        hands->digging = true;
        hands->dug = hands->pointed;
        hands->dug_s = -seconds;
        act(game, START_DIGGING, &hands->dug);
    }
    hands->dug_s += seconds;
    hands->needed_s = dig_time_s(game, hands->pointed_def);
    if (hands->dug_s >= hands->needed_s) {
        hands->digging = false;
        hands->dig_pause_s = DIG_PAUSE_S;
        act(game, FINISH_DIGGING, &hands->dug);
        foresee_dig(game);
    }
}

static void use_dig_button(yd_game *game, bool pressed, double seconds) {
    yd_hands *hands = &game->hands;
    bool held = game->keys & YD_KEY_DIG && game->rules.may_interact;
    bool usable = def_of(game, wielded(game))->usable;
    bool at_node = held && !usable && hands->pointed.kind == YD_AT_NODE;
    if (hands->digging && !(at_node && yd_same_node(hands->pointed.under, hands->dug.under))) {
        hands->digging = false;
        act(game, STOP_DIGGING, &hands->dug);
    }
    bool due = held && (pressed || hands->dig_pause_s <= 0);
    if (usable && pressed) {
        act(game, USE, &hands->pointed);
    } else if (at_node && (due || hands->digging)) {
        dig(game, seconds);
    } else if (due && !usable && hands->pointed.kind == YD_AT_OBJECT) {
        hands->dig_pause_s = PUNCH_PAUSE_S;
        act(game, START_DIGGING, &hands->pointed);
    }
}

/* Placing */

/* A server would put it there all the same. */
static bool would_bury_player(const yd_game *game) {
    constexpr double SLACK_NODES = 0.01;
    const yd_hands *hands = &game->hands;
    const yd_body *body = &game->body;
    yd_node_position place =
        hands->pointed_def->replaceable ? hands->pointed.under : hands->pointed.above;
    yd_cuboid box = yd_cuboid_moved(body->mover.box, body->mover.position);
    uint16_t id = 0;
    bool buries = yd_nodes_find(game->nodes, def_of(game, wielded(game))->placed, &id) &&
                  yd_nodes_get(game->nodes, id)->walkable && !yd_body_is_ghost(body, &game->rules);
    for (int axis = 0; axis < 3; axis++) {
        buries &= box.low[axis] + SLACK_NODES < place.at[axis] + 0.5 &&
                  box.high[axis] - SLACK_NODES > place.at[axis] - 0.5;
    }
    return buries;
}

static void place_on_node(yd_game *game) {
    const yd_hands *hands = &game->hands;
    yd_node_position node = hands->pointed.under;
    bool sneaking = game->keys & YD_KEY_SNEAK;
    bool opened = !sneaking &&
                  yd_dialog_open_node(&game->dialog, node, yd_ground_metadata(game->ground, node));
    bool answers = !sneaking && hands->pointed_def->rightclickable;
    if (answers || !(opened || would_bury_player(game))) {
        act(game, PLACE, &hands->pointed);
    }
}

static void use_place_button(yd_game *game, bool pressed) {
    yd_hands *hands = &game->hands;
    bool repeats = game->keys & YD_KEY_PLACE && hands->place_pause_s <= 0;
    if (hands->pointed.kind == YD_AT_NODE && (pressed || repeats)) {
        place_on_node(game);
    } else if (pressed) {
        act(game, hands->pointed.kind == YD_AT_OBJECT ? PLACE : USE_ON_NOTHING, &hands->pointed);
    }
    hands->place_pause_s = pressed || repeats ? PLACE_PAUSE_S : hands->place_pause_s;
}

void yd_hands_step(yd_game *game, unsigned pressed, double seconds) {
    game->hands.dig_pause_s -= seconds;
    game->hands.place_pause_s -= seconds;
    tell_slot(game);
    point(game);
    use_dig_button(game, pressed & YD_KEY_DIG, seconds);
    use_place_button(game, pressed & YD_KEY_PLACE);
}
