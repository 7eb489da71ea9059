/* A formspec is elements such as "button[1,2;3,0.8;name;Label]", in which a backslash protects the
 * next character. The elements and both systems of coordinates are in Luanti's doc/lua_api.md. */
#include "luanti/form.h"

#include "base/numbers.h"
#include "luanti/markup.h"
#include "luanti/metadata.h"

enum { MAX_PARTS = 10, MAX_NESTING = 16, MAX_NAME_BYTES = 1024, TEXTURE_PART = 2 };

/* The old coordinates count slots with their gaps, from inside a margin. */
static const float OLD_SPACING[2] = {5.0F / 4, 15.0F / 13};
constexpr float OLD_MARGIN = 3.0F / 8;
constexpr float OLD_LINE_HEIGHT = 0.8F;
constexpr float LARGEST = 100;

/* An element that becomes a widget. It has its position first; -1 marks a part that it lacks. */
typedef struct pattern {
    const char *element;
    yd_widget_kind kind;
    int size_part, name_part, label_part, value_part;
    bool closes;
    bool has_texture; /* after its size */
} pattern;

static const pattern patterns[] = {
    {"label", YD_LABEL, -1, -1, 1, -1, .closes = false},
    {"label", YD_PARAGRAPH, 1, -1, 2, -1, .closes = false},
    {"vertlabel", YD_LABEL, -1, -1, 1, -1, .closes = false},
    {"hypertext", YD_PARAGRAPH, 1, -1, 3, -1, .closes = false},
    {"image", YD_PICTURE, 1, -1, -1, -1, .has_texture = true},
    {"field", YD_FIELD, 1, 2, 3, 4, .closes = true},
    {"pwdfield", YD_SECRET_FIELD, 1, 2, 3, -1, .closes = true},
    {"textarea", YD_LONG_FIELD, 1, 2, 3, 4, .closes = false},
    {"checkbox", YD_TICK_BOX, -1, 1, 2, 3, .closes = false},
    {"dropdown", YD_CHOICE, 1, 2, 4, -1, .closes = false},
    {"button", YD_BUTTON, 1, 2, 3, 3, .closes = false},
    {"button_exit", YD_BUTTON, 1, 2, 3, 3, .closes = true},
    {"image_button", YD_BUTTON, 1, 3, 4, 4, .has_texture = true},
    {"image_button_exit", YD_BUTTON, 1, 3, 4, 4, .closes = true, .has_texture = true},
    {"item_image_button", YD_BUTTON, 1, 3, 4, 4, .closes = false},
};

static const char *const left_out[] = {"list",      "textlist",   "table",          "tabheader",
                                       "scrollbar", "button_url", "button_url_exit"};

typedef struct parser {
    yd_form form;
    yd_string metadata;
    bool real_coordinates, has_size;
    float offsets[MAX_NESTING + 1][2]; /* of the containers that are open */
    float panes[MAX_NESTING + 1][2];   /* likewise: see yd_widget */
    int depth;
    YD_ARRAY(yd_string) staying_open; /* the fields in which Enter does not close the form */
    yd_string parts[MAX_PARTS];       /* of this element */
    int part_count;
} parser;

/* Text */

static yd_bytes text_of(const parser *state, int part) {
    yd_string text = part >= 0 && part < state->part_count ? state->parts[part] : yd_string_of("");
    bool is_reference = state->metadata.length > 0 && text.length > 3 &&
                        memcmp(text.text, "${", 2) == 0 && text.text[text.length - 1] == '}';
    if (!is_reference) {
        return yd_unescaped(text, YD_FIELD_MAX_BYTES);
    }
    yd_string value =
        yd_metadata_value(state->metadata, (yd_string){text.text + 2, text.length - 3});
    yd_bytes out = {};
    yd_bytes_append(&out, value.text,
                    value.length < YD_FIELD_MAX_BYTES ? value.length : YD_FIELD_MAX_BYTES);
    return out;
}

static char *plain_text_of(const parser *state, int part) {
    yd_bytes text = text_of(state, part);
    char *plain = yd_plain_text(yd_string_of_bytes(&text));
    free(text.items);
    return plain;
}

static void read_pair(yd_string text, float pair[2]) {
    yd_reader reader = yd_reader_of(text);
    for (int i = 0; i < 2; i++) {
        char *number = yd_string_copy(yd_read_escaped(&reader, ','));
        pair[i] = (float)yd_within(strtod(number, nullptr), -LARGEST, LARGEST);
        free(number);
    }
}

static bool is_yes(yd_string text) {
    return yd_string_is(text, "true") || yd_string_is(text, "1") || yd_string_is(text, "yes");
}

/* Widgets */

static void convert_old_place(yd_widget *widget) {
    bool in_margin = !yd_widget_is_field(widget) && widget->kind != YD_PARAGRAPH;
    widget->x = widget->x * OLD_SPACING[0] + (in_margin ? OLD_MARGIN : 0);
    widget->y = widget->y * OLD_SPACING[1] + (in_margin ? OLD_MARGIN : 0);
    if (widget->kind == YD_PICTURE) {
        return; /* its size is in slots without their gaps */
    }
    widget->width = widget->width * OLD_SPACING[0] - (OLD_SPACING[0] - 1);
    if (widget->texture) {
        widget->height = widget->height * OLD_SPACING[1] - (OLD_SPACING[1] - 1);
    } else if (widget->kind == YD_LABEL) {
        widget->y += 7.0F / 30 * OLD_SPACING[1];
    } else if (widget->kind == YD_TICK_BOX) {
        widget->y += 0.5F;
    } else if (widget->kind == YD_PARAGRAPH || widget->kind == YD_LONG_FIELD) {
        widget->y += OLD_LINE_HEIGHT / 2;
        widget->height -= OLD_SPACING[1] - 1;
    } else {
        widget->y += (widget->height - OLD_LINE_HEIGHT) / 2;
        widget->height = OLD_LINE_HEIGHT;
    }
}

static void place(const parser *state, const pattern *shape, yd_widget *widget) {
    float position[2];
    float size[2] = {};
    read_pair(state->parts[0], position);
    if (shape->size_part >= 0) {
        read_pair(state->parts[shape->size_part], size);
    }
    widget->x = position[0] + state->offsets[state->depth][0];
    widget->y = position[1] + state->offsets[state->depth][1];
    widget->width = size[0];
    widget->height = size[1] == 0 && widget->kind == YD_CHOICE ? OLD_LINE_HEIGHT : size[1];
    memcpy(widget->pane, state->panes[state->depth], sizeof widget->pane);
    if (!state->real_coordinates) {
        convert_old_place(widget);
    }
}

/* dropdown[position;size;name;items;chosen, from 1;answers by number] */
static void describe_choices(const parser *state, yd_widget *widget) {
    float number[2];
    read_pair(state->parts[4], number);
    widget->choices = yd_string_copy(state->parts[3]);
    widget->answers_by_number = is_yes(state->parts[5]);
    yd_widget_choose(widget, (int)number[0] - 1);
}

static void strip_tags(char *text) {
    char *kept = text;
    for (const char *c = text; *c; c++) {
        const char *end = *c == '<' ? strchr(c, '>') : nullptr;
        if (end) {
            c = end;
        } else {
            *kept++ = *c;
        }
    }
    *kept = '\0';
}

static yd_widget describe(const parser *state, const pattern *shape) {
    yd_widget widget = {.kind = shape->kind, .closes = shape->closes};
    yd_bytes name = text_of(state, shape->name_part);
    name.count = name.count < MAX_NAME_BYTES ? name.count : MAX_NAME_BYTES;
    widget.name = yd_string_copy(yd_string_of_bytes(&name));
    free(name.items);
    widget.value = text_of(state, shape->value_part);
    widget.ticked = is_yes(yd_string_of_bytes(&widget.value));
    if (shape->has_texture) {
        yd_bytes texture = text_of(state, TEXTURE_PART);
        widget.texture = yd_string_copy(yd_string_of_bytes(&texture));
        free(texture.items);
    }

    bool only_shows = yd_widget_is_field(&widget) && widget.name[0] == '\0';
    bool shows_value = only_shows && widget.value.count > 0;
    widget.label = plain_text_of(state, shows_value ? shape->value_part : shape->label_part);
    widget.kind = only_shows ? YD_PARAGRAPH : widget.kind;
    if (widget.kind == YD_CHOICE) {
        describe_choices(state, &widget);
    } else if (strcmp(shape->element, "hypertext") == 0) {
        strip_tags(widget.label);
    }
    return widget;
}

/* In a form with no size, "field[name;label;default]" goes below the one before. */
static void add_stacked_field(parser *state) {
    static const pattern stacked = {"field", YD_FIELD, -1, 0, 1, 2, .closes = true};
    yd_widget widget = describe(state, &stacked);
    widget.x = 0.5F;
    widget.y = 0.8F + 1.4F * (float)state->form.widgets.count;
    widget.width = 7;
    widget.height = OLD_LINE_HEIGHT;
    YD_PUSH(state->form.widgets, widget);
}

static void add_widget(parser *state, yd_string element) {
    const pattern *best = nullptr;
    for (size_t i = 0; i < YD_COUNT(patterns); i++) {
        bool fits = patterns[i].label_part < state->part_count;
        best = fits && yd_string_is(element, patterns[i].element) ? &patterns[i] : best;
    }
    if (yd_string_is(element, "field") && state->part_count == 3) {
        add_stacked_field(state);
    } else if (best) {
        yd_widget widget = describe(state, best);
        place(state, best, &widget);
        YD_PUSH(state->form.widgets, widget);
    }
    for (size_t i = 0; i < YD_COUNT(left_out); i++) {
        state->form.partial |= yd_string_is(element, left_out[i]);
    }
}

/* Elements */

static void set_size(parser *state) {
    float size[2];
    read_pair(state->parts[0], size);
    state->has_size = true;
    state->form.width = size[0];
    state->form.height = size[1];
}

static void open_container(parser *state, bool scrolls) {
    if (state->depth < MAX_NESTING) {
        float *offset = state->offsets[++state->depth];
        read_pair(state->parts[0], offset);
        offset[0] += state->offsets[state->depth - 1][0];
        offset[1] += state->offsets[state->depth - 1][1];
        float size[2];
        read_pair(state->parts[1], size);
        const float *pane =
            scrolls ? (float[]){offset[1], size[1]} : state->panes[state->depth - 1];
        memcpy(state->panes[state->depth], pane, sizeof state->panes[0]);
    }
}

static void take_element(parser *state, yd_string element) {
    float number[2];
    read_pair(state->parts[0], number);
    if (yd_string_is(element, "formspec_version")) {
        state->real_coordinates = number[0] >= 2;
    } else if (yd_string_is(element, "real_coordinates")) {
        state->real_coordinates = is_yes(state->parts[0]);
    } else if (yd_string_is(element, "size")) {
        set_size(state);
    } else if (yd_string_is(element, "container") || yd_string_is(element, "scroll_container")) {
        open_container(state, yd_string_is(element, "scroll_container"));
    } else if (yd_string_is(element, "container_end") ||
               yd_string_is(element, "scroll_container_end")) {
        state->depth = yd_max(state->depth - 1, 0);
    } else if (yd_string_is(element, "field_close_on_enter")) {
        if (!is_yes(state->parts[1]) && state->staying_open.count < YD_FORM_MAX_WIDGETS) {
            YD_PUSH(state->staying_open, state->parts[0]);
        }
    } else if (state->form.widgets.count < YD_FORM_MAX_WIDGETS) {
        add_widget(state, element);
    }
}

static void read_element(parser *state, yd_reader reader) {
    while (reader.left > 0 && reader.next[0] <= ' ') {
        yd_read_u8(&reader);
    }
    yd_string element = yd_read_escaped(&reader, '[');
    bool more = true;
    state->part_count = 0;
    for (int part = 0; part < MAX_PARTS; part++) {
        size_t left = reader.left;
        state->parts[part] = yd_read_escaped(&reader, ';');
        state->part_count += more;
        more = state->parts[part].length < left;
    }
    take_element(state, element);
}

static void finish(parser *state) {
    yd_form *form = &state->form;
    for (size_t i = 0; i < form->widgets.count; i++) {
        yd_widget *widget = &form->widgets.items[i];
        for (size_t j = 0; yd_widget_is_field(widget) && j < state->staying_open.count; j++) {
            widget->closes &= !yd_string_is(state->staying_open.items[j], widget->name);
        }
    }
    if (!state->has_size) {
        float y = 0.6F + 1.4F * (float)form->widgets.count;
        yd_widget proceed = {YD_BUTTON, 2.5F, y, 3, OLD_LINE_HEIGHT, .closes = true};
        proceed.name = yd_format("%s", "");
        proceed.label = yd_format("Proceed");
        YD_PUSH(form->widgets, proceed);
        form->width = 8;
        form->height = y + 1.2F;
    } else if (!state->real_coordinates) {
        form->width = OLD_SPACING[0] * (form->width - 1) + 1 + 2 * OLD_MARGIN;
        form->height = OLD_SPACING[1] * (form->height - 1) + 1.27F + 2 * OLD_MARGIN;
    }
    form->width = fmaxf(form->width, 1);
    form->height = fmaxf(form->height, 1);
}

yd_form yd_form_parse(yd_string formspec, yd_string metadata) {
    parser state = {.metadata = metadata};
    for (yd_reader reader = yd_reader_of(formspec); yd_reader_has_more(&reader);) {
        read_element(&state, yd_reader_of(yd_read_escaped(&reader, ']')));
    }
    finish(&state);
    free(state.staying_open.items);
    return state.form;
}

void yd_form_destroy(yd_form *form) {
    for (size_t i = 0; i < form->widgets.count; i++) {
        yd_widget *widget = &form->widgets.items[i];
        free(widget->name);
        free(widget->label);
        free(widget->texture);
        free(widget->choices);
        free(widget->value.items);
    }
    free(form->widgets.items);
    *form = (yd_form){};
}
