#include "base/numbers.h"
#include "base/table.h"
#include "commands/picker.h"
#include "window/events.h"
#include "window/typing.h"

constexpr uint32_t GROUND = 0xFF141921; /* the banner's nearest ridge */
constexpr uint32_t CHOSEN = 0xFF26344A;
constexpr uint32_t HOVERED = 0xFF1C2430;
constexpr uint32_t EDGE = 0xFF334052;
constexpr uint32_t BUTTON = 0xFF3C4D68;
constexpr uint32_t LIT_BUTTON = 0xFF506587;
constexpr uint32_t ACCENT = 0xFFF7BD8A;
constexpr uint32_t DIM = 0xFF8794A6;
constexpr uint32_t TROUBLE = 0xFF4A2229;
constexpr uint32_t TROUBLE_TEXT = 0xFFFFD6D2;

constexpr float BANNER_HEIGHT = 156;
constexpr float LEAST_HEIGHT_WITH_BANNER = 440;
constexpr float MARGIN = 28;
constexpr float GAP = 12;
constexpr float RADIUS = 8;
constexpr float WIDEST_LIST = 1040;
constexpr float WIDEST_FORM = 440;
constexpr float ROW_HEIGHT = 54;
constexpr float FIELD_HEIGHT = 38;
constexpr float BUTTON_WIDTH = 76;
constexpr float BUTTON_HEIGHT = 32;
constexpr float FOOTER_HEIGHT = 36;

enum { MESSAGE_CHARACTERS = 500 };

/* Things are stacked down a column, and each takes its height from the top of `room`. */
typedef struct sheet {
    yd_picker *picker;
    yd_painter *painter;
    yd_rect room;
} sheet;

static yd_rect take(sheet *on, float height, float gap) {
    yd_rect part = {on->room.x, on->room.y, on->room.width, height};
    on->room.y += height + gap;
    on->room.height -= height + gap;
    return part;
}

const yd_picker_target *yd_picker_target_at(const yd_picker *picker, float x, float y) {
    for (size_t i = picker->targets.count; i > 0; i--) {
        if (yd_rect_holds(picker->targets.items[i - 1].place, x, y)) {
            return &picker->targets.items[i - 1];
        }
    }
    return nullptr;
}

/* Returns whether the mouse is over it. */
static bool add_target(const sheet *on, yd_picker_target target) {
    YD_PUSH(on->picker->targets, target);
    return yd_rect_holds(target.place, on->picker->mouse[0], on->picker->mouse[1]);
}

/* Parts */

/* The colour is opaque. */
static void paint_rounded(const sheet *on, yd_rect place, float radius, uint32_t colour) {
    yd_rect inner = yd_rect_grown(place, -radius);
    for (int corner = 0; corner < 4; corner++) {
        yd_paint_disc(on->painter,
                      (yd_disc){inner.x + (corner & 1 ? inner.width : 0),
                                inner.y + (corner & 2 ? inner.height : 0), radius},
                      colour);
    }
    yd_paint_rect(on->painter, (yd_rect){inner.x, place.y, inner.width, place.height}, colour);
    yd_paint_rect(on->painter, (yd_rect){place.x, inner.y, place.width, inner.height}, colour);
}

/* One line, cut off where it ends. A `side` of 1 is from the left, 0 centred and -1 to the right.
 */
static void paint_line(const sheet *on, const char *text, yd_rect place, float side,
                       uint32_t colour) {
    yd_text_style style = {.colour = colour, .alignment = {side, 0}};
    yd_rect at = yd_measure_text(on->painter, text, place.x + (1 - side) * place.width / 2,
                                 place.y + place.height / 2, &style);
    style.alignment[0] = style.alignment[1] = 1;
    yd_painter_clip(on->painter, place);
    yd_paint_text(on->painter, text, roundf(at.x), roundf(at.y), &style); /* so that it is sharp */
    yd_painter_unclip(on->painter);
}

/* `backing` may be 0. */
static void paint_paragraph(sheet *on, const char *text, uint32_t colour, uint32_t backing) {
    float padding = backing ? GAP : 0;
    char *shown = yd_displayable(text, MESSAGE_CHARACTERS);
    yd_text_style style = {
        .colour = colour, .alignment = {1, 1}, .wrap_points = on->room.width - 2 * padding};
    float height = yd_measure_text(on->painter, shown, 0, 0, &style).height;
    yd_rect place = take(on, height + 2 * padding, GAP);
    if (backing) {
        paint_rounded(on, place, RADIUS, backing);
    }
    yd_paint_text(on->painter, shown, place.x + padding, place.y + padding, &style);
    free(shown);
}

static void paint_trouble(sheet *on) {
    if (on->picker->trouble[0]) {
        paint_paragraph(on, on->picker->trouble, TROUBLE_TEXT, TROUBLE);
    }
}

static void paint_button(const sheet *on, const char *label, bool is_default,
                         yd_picker_target target) {
    uint32_t usual = add_target(on, target) ? LIT_BUTTON : BUTTON;
    paint_rounded(on, target.place, RADIUS, is_default ? ACCENT : usual);
    paint_line(on, label, target.place, 0, is_default ? GROUND : YD_WHITE);
}

static char *dots_for(const yd_bytes *password) {
    yd_bytes dots = {};
    for (size_t i = 0; i < password->count; i++) {
        yd_write_format(&dots, "%s", (password->items[i] & 0xC0) == 0x80 ? "" : "•");
    }
    yd_bytes_append(&dots, "", 1);
    return (char *)dots.items;
}

static void paint_field(sheet *on, yd_picker_field field, const char *hint) {
    yd_rect place = take(on, FIELD_HEIGHT, GAP);
    bool focused = on->picker->focus == field;
    add_target(on, (yd_picker_target){YD_ON_FIELD, 0, (int)field, place});
    paint_rounded(on, place, RADIUS, focused ? LIT_BUTTON : EDGE);
    paint_rounded(on, yd_rect_grown(place, -1), RADIUS - 1, YD_FIELD_COLOUR);
    bool is_secret = field == YD_PASSWORD_FIELD || field == YD_REPEAT_FIELD;
    char *text =
        is_secret ? dots_for(&on->picker->fields[field]) : yd_picker_text(on->picker, field);
    yd_rect inner = {place.x + RADIUS, place.y, place.width - 2 * RADIUS, place.height - 1};
    yd_paint_typed_line(on->painter, text, inner, focused);
    if (!text[0]) {
        paint_line(on, hint, (yd_rect){inner.x + GAP, inner.y, inner.width - GAP, inner.height}, 1,
                   DIM);
    }
    free(text);
}

/* The list */

/* Two drawers for a server, and otherwise a hill that its name shapes. */
static void paint_emblem(const sheet *on, const yd_pick *pick, yd_rect place) {
    static const uint32_t colours[] = {[YD_PICK_DEMO] = 0xFFB8744A,
                                       [YD_PICK_WORLD] = 0xFF3A8259,
                                       [YD_PICK_SERVER] = 0xFF4470B0,
                                       [YD_PICK_SOURCE] = 0xFF7A62AE};
    constexpr uint32_t INK = 0xE0FFFFFF;
    paint_rounded(on, place, RADIUS, colours[pick->kind]);
    yd_rect inner = yd_rect_grown(place, -RADIUS);
    float unit = inner.width / 5;
    uint64_t lots = yd_scatter(yd_key_of_text(yd_string_of(pick->name)));
    for (int i = 0; pick->kind != YD_PICK_SERVER && i < 5; i++, lots >>= 8) {
        float height = unit * (float)(1 + yd_min(i, 4 - i) + (int)(lots % 3));
        yd_paint_rect(
            on->painter,
            (yd_rect){inner.x + unit * (float)i, inner.y + inner.height - height, unit, height},
            INK);
    }
    for (int i = 0; pick->kind == YD_PICK_SERVER && i < 2; i++) {
        yd_rect drawer = {inner.x, inner.y + 3 * unit * (float)i, inner.width, 2 * unit};
        yd_paint_rect(on->painter, drawer, INK);
        yd_paint_rect(on->painter, (yd_rect){drawer.x + unit / 2, drawer.y + unit / 2, unit, unit},
                      colours[pick->kind]);
    }
}

/* Its emblem, name and detail. */
static void paint_pick(const sheet *on, const yd_pick *pick, yd_rect place) {
    constexpr float EMBLEM = 36;
    constexpr float LINE = 20;
    float middle = place.y + place.height / 2;
    paint_emblem(on, pick, (yd_rect){place.x, middle - EMBLEM / 2, EMBLEM, EMBLEM});
    yd_rect line = {place.x + EMBLEM + GAP, middle - LINE, fmaxf(place.width - EMBLEM - GAP, 0),
                    LINE};
    paint_line(on, pick->name, line, 1, YD_WHITE);
    line.y = middle;
    paint_line(on, pick->detail, line, 1, DIM);
}

static void paint_row(const sheet *on, int row, yd_rect place) {
    static const char *const labels[] = {
        [YD_TO_VIEW] = "View", [YD_TO_PLAY] = "Play", [YD_TO_JOIN] = "Join"};
    const yd_pick *pick = on->picker->rows.items[row];
    bool is_chosen = row == on->picker->row;
    bool is_lit = add_target(on, (yd_picker_target){YD_ON_ROW, row, 0, place}) || is_chosen;
    if (is_lit) {
        paint_rounded(on, place, RADIUS, is_chosen ? CHOSEN : HOVERED);
    }
    float end_width = YD_MAX_VERBS * (BUTTON_WIDTH + RADIUS);
    yd_rect end = {place.x + place.width - end_width, place.y, end_width - GAP, place.height};
    paint_pick(on, pick,
               (yd_rect){place.x + GAP, place.y, end.x - place.x - 2 * GAP, place.height});
    int count = yd_pick_verb(pick, 1) ? 2 : 1;
    for (int i = 0; is_lit && i < count; i++) {
        yd_rect button = {place.x + place.width - (float)(count - i) * (BUTTON_WIDTH + RADIUS),
                          place.y + (place.height - BUTTON_HEIGHT) / 2, BUTTON_WIDTH,
                          BUTTON_HEIGHT};
        paint_button(on, labels[yd_pick_verb(pick, i)], is_chosen && i == on->picker->verb,
                     (yd_picker_target){YD_ON_VERB, row, i, button});
    }
    char *age = yd_pick_age(pick);
    paint_line(on, is_lit ? "" : age, end, -1, DIM);
    free(age);
}

static void paint_scroll_bar(const sheet *on, yd_rect track) {
    const yd_picker *picker = on->picker;
    float count = (float)picker->rows.count;
    float length = fmaxf(track.height * (float)picker->rows_shown / count, 2 * GAP);
    float share = (float)picker->top_row / (count - (float)picker->rows_shown);
    bool is_lit = add_target(on, (yd_picker_target){.kind = YD_ON_SCROLL_BAR, .place = track});
    yd_rect bar = {track.x + RADIUS, track.y, 6, track.height};
    paint_rounded(on, bar, 3, HOVERED);
    paint_rounded(on, (yd_rect){bar.x, bar.y + share * (bar.height - length), bar.width, length}, 3,
                  is_lit ? DIM : LIT_BUTTON);
}

static void paint_list(sheet *on) {
    yd_picker *picker = on->picker;
    int count = (int)picker->rows.count;
    paint_field(on, YD_SEARCH_FIELD, "Search, or type a server's address, a seed or a path");
    paint_trouble(on);
    int shown = picker->rows_shown = yd_max((int)(on->room.height / ROW_HEIGHT), 1);
    picker->top_row = yd_first_row_shown(picker->top_row, picker->row, shown, count);
    if (count > shown) {
        paint_scroll_bar(on, (yd_rect){on->room.x + on->room.width, on->room.y, MARGIN,
                                       ROW_HEIGHT * (float)shown});
    }
    for (int row = picker->top_row; row < yd_min(count, picker->top_row + shown); row++) {
        paint_row(on, row, take(on, ROW_HEIGHT, 0));
    }
    if (count == 0 || (picker->found.count == 1 && picker->typed.count == 0)) {
        paint_line(on,
                   count == 0 ? "Nothing matches. An address is like example.org:30000, and a "
                                "seed is a whole number."
                              : "The worlds that you make in Luanti will be here, and the servers "
                                "that you join.",
                   take(on, 2 * ROW_HEIGHT, 0), 0, DIM);
    }
}

/* The other pages */

static void start_form(sheet *on) {
    float width = fminf(on->room.width, WIDEST_FORM);
    on->room.x += roundf((on->room.width - width) / 2);
    on->room.width = width;
    paint_pick(on, on->picker->rows.items[on->picker->row], take(on, ROW_HEIGHT, GAP));
}

/* `accept` may be null. */
static void end_form(sheet *on, const char *back, const char *accept) {
    yd_rect place = take(on, FIELD_HEIGHT, GAP);
    place.width = roundf((place.width - GAP) / 2);
    paint_button(on, back, false, (yd_picker_target){.kind = YD_ON_BACK, .place = place});
    place.x += place.width + GAP;
    if (accept) {
        paint_button(on, accept, true, (yd_picker_target){.kind = YD_ON_ACCEPT, .place = place});
    }
}

static void paint_login(sheet *on) {
    bool registers = on->picker->page == YD_REGISTER_PAGE;
    start_form(on);
    paint_field(on, YD_NAME_FIELD, "Name");
    paint_field(on, YD_PASSWORD_FIELD, "Password");
    if (registers) {
        paint_paragraph(on,
                        "This server does not know that name. To register it, type the same "
                        "password again.",
                        ACCENT, 0);
        paint_field(on, YD_REPEAT_FIELD, "The same password");
    }
    end_form(on, "Back", registers ? "Register" : "Join");
    paint_trouble(on);
}

static void paint_waiting(sheet *on) {
    const yd_launch *launch = &on->picker->launch;
    start_form(on);
    yd_rect track = take(on, 4, GAP);
    float share = (float)(0.5 - 0.5 * cos(2 * yd_now_s()));
    paint_rounded(on, track, 2, EDGE);
    paint_rounded(on, (yd_rect){track.x + share * 0.75F * track.width, track.y, track.width / 4, 4},
                  2, ACCENT);
    paint_paragraph(on, launch->message[0] ? launch->message : "Opening…", DIM, 0);
    end_form(on, "Cancel", nullptr);
}

/* The window */

static void paint_banner(const sheet *on, yd_rect place) {
    yd_sprite *sprite = &on->picker->banner;
    float density = yd_painter_density(on->painter);
    int width = (int)lroundf(place.width * density);
    int height = (int)lroundf(place.height * density);
    if (sprite->width != width || sprite->height != height) {
        yd_bitmap *picture = yd_picker_banner(width, height, (int)lroundf(2 * density));
        yd_sprite_destroy(sprite);
        *sprite = picture ? yd_sprite_create(&picture->pixels->r, width, height) : (yd_sprite){};
        free(picture);
    }
    yd_paint_sprite(on->painter, sprite, place);
    yd_text_style style = {.alignment = {1, 1}, .scale = 3};
    yd_rect title = yd_paint_text(on->painter, "Yonder", on->room.x, 22, &style);
    style.scale = 1;
    style.colour = 0xFFDCDCF0;
    yd_paint_text(on->painter, "Luanti worlds, to the horizon", title.x + 2, title.y + title.height,
                  &style);
}

static void paint_footer(const sheet *on, yd_rect place) {
    static const char FORM_KEYS[] = "Tab  next field      Enter  go on      Esc  back";
    static const char *const keys[] = {
        [YD_LIST_PAGE] = "↑ ↓  choose      ← →  what to do      Enter  open      Ctrl+Q  quit",
        [YD_LOGIN_PAGE] = FORM_KEYS,
        [YD_REGISTER_PAGE] = FORM_KEYS,
        [YD_WAITING_PAGE] = "Esc  cancel",
    };
    paint_line(on, keys[on->picker->page], place, 0, DIM);
}

void yd_picker_paint(yd_picker *picker, yd_painter *painter, yd_rect window) {
    bool is_roomy = window.height >= LEAST_HEIGHT_WITH_BANNER;
    float width = fminf(window.width - 2 * MARGIN, WIDEST_LIST);
    float top = is_roomy ? BANNER_HEIGHT + GAP : GAP;
    float bottom = window.height - (is_roomy ? FOOTER_HEIGHT : 0);
    sheet on = {picker, painter, {roundf((window.width - width) / 2), top, width, bottom - top}};
    picker->targets.count = 0;
    yd_paint_rect(painter, window, GROUND);
    if (is_roomy) {
        paint_banner(&on, (yd_rect){0, 0, window.width, BANNER_HEIGHT});
        paint_footer(&on, (yd_rect){0, bottom, window.width, FOOTER_HEIGHT});
    }
    if (picker->page == YD_LIST_PAGE) {
        paint_list(&on);
    } else if (picker->page == YD_WAITING_PAGE) {
        paint_waiting(&on);
    } else {
        paint_login(&on);
    }
}
