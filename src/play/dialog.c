#include "play/dialog.h"

#include "luanti/metadata.h"

void yd_dialog_close(yd_dialog *dialog) {
    yd_form_destroy(&dialog->form);
    free(dialog->name);
    *dialog = (yd_dialog){.serial = dialog->serial};
}

static void show(yd_dialog *dialog, yd_dialog_kind kind, yd_string name, yd_string formspec,
                 yd_string record) {
    yd_dialog_close(dialog);
    dialog->kind = kind;
    dialog->name = yd_string_copy(name);
    dialog->form = yd_form_parse(formspec, record);
    dialog->serial++;
}

void yd_dialog_read(yd_dialog *dialog, yd_reader *fields) {
    yd_string formspec = yd_read_long_string(fields);
    yd_string name = yd_read_string(fields);
    if (dialog->kind == YD_DEATH_DIALOG) {
        return; /* it is the only way back to life */
    }
    if (formspec.length > 0) {
        show(dialog, YD_SERVER_DIALOG, name, formspec, yd_string_of(""));
    } else if (name.length == 0 || (dialog->name && yd_string_is(name, dialog->name))) {
        yd_dialog_close(dialog);
    }
}

bool yd_dialog_open_node(yd_dialog *dialog, yd_node_position node, yd_string record) {
    yd_string formspec = yd_metadata_value(record, yd_string_of("formspec"));
    if (formspec.length > 0) {
        show(dialog, YD_NODE_DIALOG, yd_string_of(""), formspec, record);
        dialog->node = node;
    }
    return formspec.length > 0;
}

void yd_dialog_open_death(yd_dialog *dialog) {
    yd_string formspec = yd_string_of("formspec_version[2]size[5,2.6]label[0.5,0.7;You died.]"
                                      "button_exit[0.5,1.3;4,0.8;respawn;Respawn]");
    show(dialog, YD_DEATH_DIALOG, yd_string_of(""), formspec, yd_string_of(""));
}

void yd_dialog_answer(yd_dialog *dialog, const yd_widget *used, yd_outbox *outbox) {
    if (dialog->kind == YD_DEATH_DIALOG) {
        yd_say(outbox, YD_SAY_RESPAWN);
        yd_dialog_close(dialog);
        return;
    }
    bool of_node = dialog->kind == YD_NODE_DIALOG;
    yd_bytes *message = yd_say(outbox, of_node ? YD_SAY_NODE_FORM_ANSWER : YD_SAY_FORM_ANSWER);
    if (of_node) {
        yd_write_place(message, dialog->node.at);
    }
    yd_write_string(message, yd_string_of(dialog->name));
    if (yd_form_write_answer(&dialog->form, used, message)) {
        yd_dialog_close(dialog);
    }
}
