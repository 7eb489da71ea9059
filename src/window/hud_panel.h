/* hud_panel.h: paints the server's HUD, the hotbar, the crosshair and the names over boxes. */
#ifndef YD_HUD_PANEL_H
#define YD_HUD_PANEL_H

#include "play/game.h"
#include "view/camera.h"
#include "window/painter.h"

void yd_hud_panel_paint(yd_painter *painter, yd_game *game, const yd_camera *camera);

#endif
