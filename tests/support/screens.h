/* screens.h: the program's window under Xvfb, with real keys and a real mouse. CTest sets YONDER.
 */
#ifndef YD_SCREENS_H
#define YD_SCREENS_H

#include "base/bitmap.h"
#include "support/testing.h"

#include <sys/types.h>

enum { SCREEN_WIDTH = 320, SCREEN_HEIGHT = 180 };

/* Both are for cmocka's groups. Between them, the current folder is the scratch one. */
int start_screen(void **state);
int stop_screen(void **state);

/* Each takes arguments with one space between them. The first two wait for success. */
void run_yonder(const char *words);
void xdotool(const char *words);

/* `settings` is the text of their file. The window fills the screen. */
pid_t open_window(const char *settings, const char *words);
void quit_window(pid_t window);

/* From the top left, as the screen is now. */
yd_pixel screen_pixel(int x, int y);

#endif
