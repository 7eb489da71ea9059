/* picker.h: the window that plain `yonder` opens. picker.c has what it does, and picker_paint.c how
 * it looks and where things are in it. */
#ifndef YD_PICKER_H
#define YD_PICKER_H

#include "app/launch.h"
#include "commands/picks.h"
#include "window/painter.h"

enum { YD_MAX_VERBS = 2 };

typedef enum yd_verb { YD_NO_VERB, YD_TO_VIEW, YD_TO_PLAY, YD_TO_JOIN } yd_verb;

typedef enum yd_picker_page {
    YD_LIST_PAGE,
    YD_LOGIN_PAGE,
    YD_REGISTER_PAGE, /* the same, with the password again */
    YD_WAITING_PAGE,
} yd_picker_page;

typedef enum yd_picker_field {
    YD_NAME_FIELD,
    YD_PASSWORD_FIELD,
    YD_REPEAT_FIELD,
    YD_SEARCH_FIELD,
    YD_PICKER_FIELDS
} yd_picker_field;

/* Something that can be clicked. */
typedef struct yd_picker_target {
    enum { YD_ON_ROW, YD_ON_VERB, YD_ON_SCROLL_BAR, YD_ON_FIELD, YD_ON_ACCEPT, YD_ON_BACK } kind;
    int row, index; /* the second counts verbs or fields */
    yd_rect place;
} yd_picker_target;

typedef struct yd_picker {
    yd_picks found, typed;
    YD_ARRAY(const yd_pick *) rows;
    int row, verb; /* those that Enter would take */
    int top_row;
    yd_picker_page page;
    yd_bytes fields[YD_PICKER_FIELDS];
    yd_picker_field focus;
    char trouble[sizeof(yd_error)]; /* shown until something else is opened */
    yd_launch launch;
    float mouse[2];
    bool drags_scroll_bar, quit;

    /* As it was last painted. */
    YD_ARRAY(yd_picker_target) targets; /* the later ones lie over the earlier */
    int rows_shown;
    yd_sprite banner;
} yd_picker;

/* What can be done with it, the usual thing first; YD_NO_VERB past the last. */
yd_verb yd_pick_verb(const yd_pick *pick, int index);

/* To be freed. */
char *yd_picker_text(const yd_picker *picker, yd_picker_field field);

/* Also scrolls the list, if need be, to keep the chosen row in sight. */
void yd_picker_paint(yd_picker *picker, yd_painter *painter, yd_rect window);

/* Null if there is none. */
const yd_picker_target *yd_picker_target_at(const yd_picker *picker, float x, float y);

/* Hills at dusk, to be freed. */
yd_bitmap *yd_picker_banner(int width, int height, int step_pixels);

#endif
