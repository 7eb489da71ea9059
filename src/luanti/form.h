/* form.h: a formspec, as far as it is made of labels, pictures, fields, tick boxes and buttons.
 * Lengths are in Luanti's "real coordinates", in which an inventory slot is 1 wide. */
#ifndef YD_FORM_H
#define YD_FORM_H

#include "base/writer.h"

enum { YD_FORM_MAX_WIDGETS = 1024, YD_FIELD_MAX_BYTES = 65535 };

typedef enum yd_widget_kind {
    YD_LABEL,     /* as large as its text, whose first line is centred on `y` */
    YD_PARAGRAPH, /* text that is wrapped to its width */
    YD_PICTURE,
    YD_FIELD,
    YD_SECRET_FIELD,
    YD_LONG_FIELD, /* of several lines */
    YD_TICK_BOX,
    YD_BUTTON,
    YD_CHOICE, /* a drop-down list */
} yd_widget_kind;

typedef struct yd_widget {
    yd_widget_kind kind;
    float x, y, width, height;
    char *name;     /* as the server has it */
    char *label;    /* plain text */
    char *texture;  /* of a picture, or of a button that has one; else null */
    yd_bytes value; /* of a field; or of a button, its label as the server has it */
    bool closes;    /* a button when pressed, or a field on Enter */
    bool ticked;
    /* Of a choice: its items as the formspec has them, and which is chosen, from 0 */
    char *choices;
    int chosen;
    bool answers_by_number;
    float pane[2]; /* the top and height of the part that it scrolls in, or zeroes */
} yd_widget;

/* All zeroes is no form. */
typedef struct yd_form {
    float width, height;
    YD_ARRAY(yd_widget) widgets;
    bool partial; /* it has parts that can be used and are left out, such as an inventory */
} yd_form;

/* Elements that make no sense are passed over. `metadata` is the record of the node that the form
 * belongs to, which fills in any text of the form "${name}", or else it is empty. */
yd_form yd_form_parse(yd_string formspec, yd_string metadata);
void yd_form_destroy(yd_form *form);

static inline bool yd_widget_is_field(const yd_widget *widget) {
    return widget->kind == YD_FIELD || widget->kind == YD_SECRET_FIELD ||
           widget->kind == YD_LONG_FIELD;
}

/* Picks a choice's item, from 0, or its last if there are too few. */
void yd_widget_choose(yd_widget *widget, int number);

/* Goes on to a choice's next item, or back to its first. */
void yd_widget_choose_next(yd_widget *widget);

/* Appends the answer to `used`: a button that was pressed, a box or choice that was changed, or a
 * field in which Enter was. Null leaves the form. Returns true if the form is then closed. */
bool yd_form_write_answer(const yd_form *form, const yd_widget *used, yd_bytes *out);

#endif
