#include "window/hud_panel.h"

#include "base/numbers.h"
#include "luanti/markup.h"

enum { MAX_BAR_HALVES = 400 };

constexpr float SLOT_POINTS = 56;
constexpr float BAR_ICON_POINTS = 24;

typedef struct easel {
    yd_painter *painter;
    yd_game *game;
    const yd_camera *camera;
    float width, height;
} easel;

typedef struct spot {
    float x, y;
} spot;

/* False if the point is behind the eye. */
static bool project(const easel *on, const double point[3], spot *found) {
    yd_basis basis = yd_pose_basis(&on->camera->pose);
    vec3 way;
    for (int axis = 0; axis < 3; axis++) {
        way[axis] = (float)(point[axis] - on->camera->pose.eye[axis]);
    }
    float ahead = glm_vec3_dot(way, basis.ahead);
    float scale = (float)yd_camera_focal_pixels(on->camera) / fmaxf(ahead, YD_NEAR_NODES);
    found->x = on->width / 2 + scale * glm_vec3_dot(way, basis.right);
    found->y = on->height / 2 - scale * glm_vec3_dot(way, basis.up);
    return ahead > YD_NEAR_NODES;
}

static const yd_bitmap *icon_of(const easel *on, const char *texture) {
    return yd_icons_get(&on->game->icons, yd_string_of(texture));
}

/* The hotbar */

static yd_string image_of(const yd_game *game, const yd_item_stack *stack) {
    yd_string image = yd_item_stack_value(stack, "inventory_image");
    image = image.length ? image : yd_items_get(game->items, yd_item_stack_name(stack))->image;
    uint16_t id = 0;
    if (image.length == 0 && yd_nodes_find(game->nodes, yd_item_stack_name(stack), &id)) {
        return yd_nodes_get(game->nodes, id)->tiles[0].texture;
    }
    return image;
}

static void paint_stack(const easel *on, const yd_item_stack *stack, yd_rect slot) {
    yd_rect inside = yd_rect_grown(slot, -slot.width / 7);
    const yd_bitmap *icon = yd_icons_get(&on->game->icons, image_of(on->game, stack));
    if (icon) { /* an animation is a strip of square frames */
        float frames = fmaxf((float)icon->height / (float)icon->width, 1);
        yd_painter_clip(on->painter, inside);
        yd_paint_icon(on->painter, icon,
                      (yd_rect){inside.x, inside.y, inside.width, inside.height * frames});
        yd_painter_unclip(on->painter);
    } else {
        yd_paint_frame(on->painter, inside, 2, 0xFFA0A0A0);
    }
    if (stack->wear > 0) {
        float left = 1 - (float)stack->wear / YD_WORN_OUT;
        yd_paint_rect(on->painter,
                      (yd_rect){inside.x, slot.y + slot.height - 8, inside.width * left, 3},
                      left > 0.25F ? 0xFF50D050 : 0xFFE05040);
    }
    if (stack->count > 1) {
        char count[16];
        snprintf(count, sizeof count, "%d", stack->count);
        yd_paint_text(on->painter, count, slot.x + slot.width - 4, slot.y + slot.height - 3,
                      &(yd_text_style){.backing = YD_SHADE, .alignment = {-1, -1}});
    }
}

static void paint_description(const easel *on, const yd_item_stack *stack, yd_rect hotbar) {
    yd_string own = yd_item_stack_value(stack, "description");
    char *text = yd_plain_text(
        own.length ? own : yd_items_get(on->game->items, yd_item_stack_name(stack))->description);
    text[strcspn(text, "\n")] = '\0';
    yd_paint_text(on->painter, text, hotbar.x + hotbar.width + 10, hotbar.y + hotbar.height / 2,
                  &(yd_text_style){.backing = YD_SHADE, .padding = 3, .alignment = {1, 0}});
    free(text);
}

static void paint_hotbar(const easel *on, const yd_hud_element *element, spot at) {
    const yd_game *game = on->game;
    int count = yd_game_slot_count(game);
    if (!(game->hud.flags & YD_SHOW_HOTBAR) || count == 0 || !game->ready) {
        return;
    }
    float side = fminf(SLOT_POINTS, floorf(on->width / (float)count));
    yd_rect hotbar = yd_aligned(at.x, at.y, side * (float)count, side, element->alignment);
    for (int i = 0; i < count; i++) {
        const yd_item_stack *stack = &game->inventory.main[i];
        yd_rect slot = {hotbar.x + side * (float)i, hotbar.y, side, side};
        yd_paint_rect(on->painter, yd_rect_grown(slot, -2), YD_SHADE);
        if (stack->name) {
            paint_stack(on, stack, slot);
        }
        if (i == game->intent.slot) {
            yd_paint_frame(on->painter, slot, 2, YD_WHITE);
        }
        if (i == game->intent.slot && stack->name) {
            paint_description(on, stack, hotbar);
        }
    }
}

/* The server's elements */

/* A negative scale is a percentage of the window. */
static float scaled(float scale, int pixels, float window_points) {
    return scale < 0 ? -scale / 100 * window_points : scale * (float)pixels;
}

static void paint_image(const easel *on, const yd_hud_element *element, spot at) {
    const yd_bitmap *icon = icon_of(on, element->text);
    if (icon) {
        yd_paint_icon(on->painter, icon,
                      yd_aligned(at.x, at.y, scaled(element->scale[0], icon->width, on->width),
                                 scaled(element->scale[1], icon->height, on->height),
                                 element->alignment));
    }
}

static yd_text_style style_of(const yd_hud_element *element) {
    uint32_t colour = element->number;
    return (yd_text_style){
        .colour = colour >> 24 ? colour : colour | 0xFF000000,
        .alignment = {element->alignment[0], element->alignment[1]},
        .scale = (int)element->size[0],
    };
}

/* Hearts and bubbles may be pictures that Luanti's own client has, and a server does not send. */
static uint32_t stand_in_for(const char *texture) {
    if (strstr(texture, "_gone")) {
        return YD_SHADE;
    }
    return strstr(texture, "heart") ? 0xFFE03838 : 0xFF70B0F0;
}

/* A row of icons, counted in halves. */
static void paint_halves(const easel *on, const yd_hud_element *element, spot at,
                         const char *texture, uint32_t first, uint32_t end) {
    static const float steps[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const float *step = steps[element->direction % 4];
    const yd_bitmap *icon = icon_of(on, texture);
    yd_rect whole = {0, 0, element->size[0], element->size[1]};
    if (whole.width <= 0) {
        whole.width = icon ? (float)icon->width : BAR_ICON_POINTS;
        whole.height = icon ? (float)icon->height : BAR_ICON_POINTS;
    }
    for (uint32_t half = first; half < end && half < MAX_BAR_HALVES; half++) {
        float number = floorf((float)half / 2);
        whole.x = at.x + number * step[0] * whole.width;
        whole.y = at.y + number * step[1] * whole.height;
        float shift = half % 2 ? 0.5F : -0.5F;
        yd_rect part = {whole.x + shift * step[0] * whole.width,
                        whole.y + shift * step[1] * whole.height, whole.width, whole.height};
        yd_painter_clip(on->painter, part);
        if (icon) {
            yd_paint_icon(on->painter, icon, whole);
        } else {
            yd_paint_rect(on->painter, yd_rect_grown(whole, -3), stand_in_for(texture));
        }
        yd_painter_unclip(on->painter);
    }
}

static void paint_waypoint(const easel *on, const yd_hud_element *element, spot at) {
    const double *feet = on->game->body.mover.position;
    const float *place = element->place;
    double nodes = yd_distance((double[]){place[0], place[1], place[2]}, feet);
    double precision = element->item == 0 ? 10 : element->item - 1;
    char *text = precision > 0 ? yd_format("%s\n%g%s", element->name,
                                           floor(nodes * precision) / precision, element->text)
                               : yd_format("%s", element->name);
    yd_text_style style = style_of(element);
    yd_paint_text(on->painter, text, at.x, at.y, &style);
    free(text);
}

static void paint_element(const easel *on, const yd_hud_element *element) {
    spot at = {element->position[0] * on->width, element->position[1] * on->height};
    bool in_world = element->kind == YD_HUD_WAYPOINT || element->kind == YD_HUD_IMAGE_WAYPOINT;
    const float *place = element->place;
    if (in_world && !project(on, (double[]){place[0], place[1], place[2]}, &at)) {
        return;
    }
    at = (spot){roundf(at.x + element->offset[0]), roundf(at.y + element->offset[1])};
    yd_text_style style = style_of(element);
    switch (element->kind) {
    case YD_HUD_IMAGE:
    case YD_HUD_IMAGE_WAYPOINT:
        paint_image(on, element, at);
        break;
    case YD_HUD_TEXT:
        yd_paint_text(on->painter, element->text, at.x, at.y, &style);
        break;
    case YD_HUD_BAR:
        paint_halves(on, element, at, element->text, 0, element->text[0] ? element->number : 0);
        paint_halves(on, element, at, element->text2, element->number,
                     element->text2[0] ? element->item : 0);
        break;
    case YD_HUD_WAYPOINT:
        paint_waypoint(on, element, at);
        break;
    case YD_HUD_HOTBAR:
        paint_hotbar(on, element, at);
        break;
    default:
        break;
    }
}

/* Our own */

static void paint_names(const easel *on) {
    const yd_objects *objects = &on->game->objects;
    yd_text_style style = {.backing = YD_SHADE, .padding = 2, .alignment = {0, -1}};
    for (size_t i = 0; i < objects->all.count; i++) {
        const yd_object *object = objects->all.items[i];
        const double *feet = object->shown;
        double top[3] = {feet[0], feet[1] + object->outline.high[1] + 0.2, feet[2]};
        spot at;
        if (!yd_object_is_own(objects, object) && project(on, top, &at)) {
            yd_paint_text(on->painter, yd_object_label(object), at.x, at.y, &style);
        }
    }
}

static void paint_crosshair(const easel *on) {
    const yd_hands *hands = &on->game->hands;
    float x = floorf(on->width / 2);
    float y = floorf(on->height / 2);
    if (on->game->hud.flags & YD_SHOW_CROSSHAIR) {
        yd_paint_rect(on->painter, (yd_rect){x - 8, y - 1, 16, 2}, 0xD0FFFFFF);
        yd_paint_rect(on->painter, (yd_rect){x - 1, y - 8, 2, 16}, 0xD0FFFFFF);
    }
    if (hands->digging && hands->needed_s > 0) {
        yd_rect bar = {x - 30, y + 20, 60, 5};
        yd_paint_rect(on->painter, yd_rect_grown(bar, 1), YD_SHADE);
        bar.width *= (float)fmin(hands->dug_s / hands->needed_s, 1);
        yd_paint_rect(on->painter, bar, YD_WHITE);
    }
}

void yd_hud_panel_paint(yd_painter *painter, yd_game *game, const yd_camera *camera) {
    easel on = {painter, game, camera, (float)camera->width, (float)camera->height};
    paint_names(&on);
    for (size_t i = 0; i < game->hud.elements.count; i++) {
        paint_element(&on, &game->hud.elements.items[i]);
    }
    paint_crosshair(&on);
}
