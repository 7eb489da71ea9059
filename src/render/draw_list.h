/* draw_list.h: a list of draws on the GPU, for multi-draw-indirect. */
#ifndef YD_DRAW_LIST_H
#define YD_DRAW_LIST_H

#include "render/quad_buffer.h"
#include "view/view.h"

/* The layout is GL's: DrawElementsIndirectCommand. */
typedef struct yd_draw_command {
    GLuint index_count, instance_count, first_index;
    GLint base_vertex;
    GLuint base_instance; /* picks the draw's placement */
} yd_draw_command;

size_t yd_draw_command_quads(const yd_draw_command *command);

typedef struct yd_draw_list {
    yd_draws draws; /* with the long ones cut up */
    size_t quad_count;
    GLuint draw_buffer; /* a copy of those */
    YD_ARRAY(yd_draw_command) commands;
    GLuint command_buffer; /* for yd_draw_list_load */
    GLuint indices, vertex_array;
    bool in_batches;
} yd_draw_list;

yd_draw_list yd_draw_list_create(void);
void yd_draw_list_destroy(yd_draw_list *list);

void yd_draw_list_set(yd_draw_list *list, const yd_draws *draws);

/* Fills `buffer` with a command for each draw. They draw from the pool; or if `to_be_filled`, they
 * draw nothing yet, and each has room for all of its quads, end to end in kept.glsl's list. */
void yd_draw_list_write_commands(yd_draw_list *list, GLuint buffer, bool to_be_filled);

/* Runs the commands in `buffer` with the program and the framebuffer that are bound. */
void yd_draw_list_run(yd_draw_list *list, GLuint buffer, const yd_quad_buffer *quads);

/* The same three steps, for draws that are not culled. */
void yd_draw_list_load(yd_draw_list *list, const yd_draws *draws);
void yd_draw_list_draw(yd_draw_list *list, const yd_quad_buffer *pool);

typedef struct yd_draw_counts {
    size_t quads, draws, sections_occluded;
} yd_draw_counts;

/* From how many quads culling has left of each draw. */
yd_draw_counts yd_draw_list_count(const yd_draw_list *list, const size_t *quads_of_draws);

#endif
