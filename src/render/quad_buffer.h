/* quad_buffer.h: the scene's pool of quads on the GPU, and the draws that are made from it. */
#ifndef YD_QUAD_BUFFER_H
#define YD_QUAD_BUFFER_H

#include "view/view.h"

typedef struct yd_quad_buffer yd_quad_buffer;

yd_quad_buffer *yd_quad_buffer_create(void);
void yd_quad_buffer_destroy(yd_quad_buffer *buffer);

/* The most that the driver can hold in one. */
size_t yd_quad_buffer_max_bytes(void);

/* Copies in the uploads of the scene's frame. No frame may be skipped. */
void yd_quad_buffer_upload(yd_quad_buffer *buffer, const yd_scene *scene);

/* The first turns a view's draws into commands, and the second runs them, in one call. */
void yd_quad_buffer_set_draws(yd_quad_buffer *buffer, const yd_view *view);
void yd_quad_buffer_draw(const yd_quad_buffer *buffer);

#endif
