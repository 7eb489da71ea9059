/* dialog.h: the form that is open, and whose it is. */
#ifndef YD_DIALOG_H
#define YD_DIALOG_H

#include "luanti/form.h"
#include "luanti/place.h"
#include "net/protocol.h"

typedef enum yd_dialog_kind {
    YD_NO_DIALOG,
    YD_SERVER_DIALOG,
    YD_NODE_DIALOG,
    YD_DEATH_DIALOG
} yd_dialog_kind;

/* All zeroes is closed. */
typedef struct yd_dialog {
    yd_dialog_kind kind;
    yd_form form;
    char *name;
    yd_node_position node;
    unsigned serial; /* goes up whenever another form is shown */
} yd_dialog;

void yd_dialog_close(yd_dialog *dialog);

/* Takes the fields of a message that shows or closes a form. */
void yd_dialog_read(yd_dialog *dialog, yd_reader *fields);

/* False if the node's record has no form. */
bool yd_dialog_open_node(yd_dialog *dialog, yd_node_position node, yd_string record);

/* Before Luanti 5.10 this one is the client's own. */
void yd_dialog_open_death(yd_dialog *dialog);

/* `used` is as for yd_form_write_answer. */
void yd_dialog_answer(yd_dialog *dialog, const yd_widget *used, yd_outbox *outbox);

#endif
