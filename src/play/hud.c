#include "play/hud.h"

#include "luanti/inventory.h"
#include "luanti/markup.h"
#include "net/protocol.h"

#include <math.h>

/* An addition gives the fields in this order, and a change names one by its number. */
typedef enum hud_field {
    POSITION,
    NAME,
    SCALE,
    TEXT,
    NUMBER,
    ITEM,
    DIRECTION,
    ALIGNMENT,
    OFFSET,
    PLACE,
    SIZE,
    DEPTH,
    TEXT2,
} hud_field;

enum { FIRST_PROTOCOL_WITH_HOTBAR_ELEMENT = 46, USUAL_HOTBAR_SLOTS = 8 };

yd_hud yd_hud_create(int protocol) {
    yd_hud hud = {.protocol = protocol,
                  .flags = UINT32_MAX,
                  .hotbar_slots = USUAL_HOTBAR_SLOTS,
                  .widest_modes = {INFINITY, INFINITY}};
    if (protocol < FIRST_PROTOCOL_WITH_HOTBAR_ELEMENT) {
        yd_hud_element hotbar = {.id = UINT32_MAX,
                                 .kind = YD_HUD_HOTBAR,
                                 .position = {0.5F, 1},
                                 .alignment = {0, -1},
                                 .offset = {0, -4}};
        YD_PUSH(hud.elements, hotbar);
    }
    return hud;
}

static void destroy_element(yd_hud_element *element) {
    free(element->name);
    free(element->text);
    free(element->text2);
}

void yd_hud_destroy(yd_hud *hud) {
    for (size_t i = 0; i < hud->elements.count; i++) {
        destroy_element(&hud->elements.items[i]);
    }
    free(hud->elements.items);
}

static void read_floats(yd_reader *fields, float *values, int count) {
    for (int i = 0; i < count; i++) {
        values[i] = yd_read_f32(fields);
    }
}

static void read_text(yd_reader *fields, char **text) {
    free(*text);
    *text = yd_plain_text(yd_read_string(fields));
}

static void read_size(const yd_hud *hud, yd_reader *fields, float size[2]) {
    for (int i = 0; i < 2; i++) {
        size[i] = hud->protocol >= YD_PROTOCOL_WITH_FLOAT_HUD_SIZE
                      ? yd_read_f32(fields)
                      : (float)(int16_t)yd_read_u32(fields);
    }
}

static void read_field(const yd_hud *hud, yd_reader *fields, int field, yd_hud_element *element) {
    float *pairs[] = {[POSITION] = element->position,
                      [SCALE] = element->scale,
                      [ALIGNMENT] = element->alignment,
                      [OFFSET] = element->offset};
    char **texts[] = {[NAME] = &element->name, [TEXT] = &element->text, [TEXT2] = &element->text2};
    uint32_t *numbers[] = {
        [NUMBER] = &element->number, [ITEM] = &element->item, [DIRECTION] = &element->direction};
    if (field == POSITION || field == SCALE || field == ALIGNMENT || field == OFFSET) {
        read_floats(fields, pairs[field], 2);
    } else if (field == NAME || field == TEXT || field == TEXT2) {
        read_text(fields, texts[field]);
    } else if (field == NUMBER || field == ITEM || field == DIRECTION) {
        *numbers[field] = yd_read_u32(fields);
    } else if (field == PLACE) {
        read_floats(fields, element->place, 3);
    } else if (field == SIZE) {
        read_size(hud, fields, element->size);
    } else if (field == DEPTH) {
        element->depth = (int16_t)yd_read_u32(fields);
    }
}

/* Takes the element out of the list. False if it is not there. */
static bool take(yd_hud *hud, uint32_t id, yd_hud_element *element) {
    yd_hud_element *items = hud->elements.items;
    for (size_t i = 0; i < hud->elements.count; i++) {
        if (items[i].id == id) {
            *element = items[i];
            YD_REMOVE(hud->elements, i);
            return true;
        }
    }
    return false;
}

static bool is_drawn_before(const yd_hud_element *a, const yd_hud_element *b) {
    return a->depth != b->depth ? a->depth < b->depth : a->id < b->id;
}

static void insert(yd_hud *hud, yd_hud_element element) {
    YD_PUSH(hud->elements, element);
    yd_hud_element *items = hud->elements.items;
    for (size_t i = hud->elements.count - 1; i > 0 && is_drawn_before(&element, &items[i - 1]);
         i--) {
        items[i] = items[i - 1];
        items[i - 1] = element;
    }
}

static void remove_element(yd_hud *hud, uint32_t id) {
    yd_hud_element element;
    if (take(hud, id, &element)) {
        destroy_element(&element);
    }
}

void yd_hud_read_addition(yd_hud *hud, yd_reader *fields) {
    yd_hud_element element = {.id = yd_read_u32(fields)};
    element.kind = yd_read_u8(fields);
    for (int field = POSITION; field <= SIZE; field++) {
        read_field(hud, fields, field, &element);
    }
    element.depth = yd_read_s16(fields); /* narrower than in a change */
    read_field(hud, fields, TEXT2, &element);
    remove_element(hud, element.id);
    insert(hud, element);
    fields->failed |= hud->elements.count > YD_MAX_HUD_ELEMENTS;
}

void yd_hud_read_change(yd_hud *hud, yd_reader *fields) {
    yd_hud_element element;
    if (take(hud, yd_read_u32(fields), &element)) {
        read_field(hud, fields, yd_read_u8(fields), &element);
        insert(hud, element);
    }
}

void yd_hud_read_removal(yd_hud *hud, yd_reader *fields) {
    remove_element(hud, yd_read_u32(fields));
}

void yd_hud_read_flags(yd_hud *hud, yd_reader *fields) {
    uint32_t flags = yd_read_u32(fields);
    hud->flags = (hud->flags & ~yd_read_u32(fields)) | flags;
}

void yd_hud_read_setting(yd_hud *hud, yd_reader *fields) {
    enum { HOTBAR_SLOTS = 1 };
    int setting = yd_read_u16(fields);
    yd_reader value = yd_reader_of(yd_read_string(fields));
    uint32_t slots = yd_read_u32(&value);
    if (setting == HOTBAR_SLOTS && slots > 0 && slots <= YD_MAX_HOTBAR_SLOTS) {
        hud->hotbar_slots = (int)slots;
    }
}

void yd_hud_read_minimap_modes(yd_hud *hud, yd_reader *fields) {
    enum { SURFACE = 1, RADAR = 2 };
    int count = yd_read_u16(fields);
    yd_read_u16(fields); /* the mode to start in, which a player may leave */
    yd_map_reach widest = {};
    for (int i = 0; i < count && !fields->failed; i++) {
        int kind = yd_read_u16(fields);
        yd_read_string(fields); /* its label */
        double radius = yd_read_u16(fields) / 2.0;
        yd_read_string(fields); /* a texture, and its scale */
        yd_read_u16(fields);
        widest.surface_nodes = fmax(widest.surface_nodes, kind == SURFACE ? radius : 0);
        widest.radar_nodes = fmax(widest.radar_nodes, kind == RADAR ? radius : 0);
    }
    hud->widest_modes = widest;
}

yd_map_reach yd_hud_map_reach(const yd_hud *hud) {
    if (!(hud->flags & YD_SHOW_MINIMAP)) {
        return (yd_map_reach){};
    }
    yd_map_reach reach = hud->widest_modes;
    reach.radar_nodes = hud->flags & YD_SHOW_RADAR ? reach.radar_nodes : 0;
    return reach;
}
