/* settings_file.h: settings.ini, in Yonder's config folder. It is the user's file, so a save
 * changes the lines that it must and no others. */
#ifndef YD_SETTINGS_FILE_H
#define YD_SETTINGS_FILE_H

#include "app/settings.h"

/* The defaults, under whatever the file says. What cannot be used is logged, and passed over. */
yd_settings yd_settings_load(void);

/* Writes those that are unsaved, if there are any. They count as saved even if that fails. */
[[nodiscard]] bool yd_settings_save(yd_settings *settings, yd_error *error);

#endif
