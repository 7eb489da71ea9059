/* texture_parts.h: what the files behind texture.h share. The arithmetic is Luanti's, down to its
 * rounding; see "Texture modifiers" in its doc/lua_api.md. */
#ifndef YD_TEXTURE_PARTS_H
#define YD_TEXTURE_PARTS_H

#include "looks/texture.h"

/* The making of one expression. */
typedef struct yd_texture_job {
    yd_finder finder;
    yd_error *error;
    size_t work_left; /* one unit is about the time of the simplest change to a pixel */
    int depth;
} yd_texture_job;

/* One of the parts between an expression's carets, being applied. */
typedef struct yd_texture_step {
    yd_texture_job *job;
    yd_bitmap *image;    /* owned: what the parts before have made, or null if nothing yet */
    yd_reader arguments; /* what follows the modifier's name */
} yd_texture_step;

/* Whatever returns false or null here has filled in the job's error. */
typedef bool yd_modifier(yd_texture_step *step);

/* texture.c */

/* An expression of only empty parts succeeds, and leaves `*image` null. */
[[nodiscard]] bool yd_texture_evaluate(yd_texture_job *job, yd_string expression,
                                       yd_bitmap **image);
[[nodiscard]] bool yd_texture_spend(yd_texture_job *job, size_t work);

/* Pays for a new bitmap of this size, if there can be one. */
[[nodiscard]] bool yd_texture_allow(yd_texture_job *job, int64_t width, int64_t height);

[[nodiscard]] yd_bitmap *yd_texture_decode(yd_texture_job *job, yd_string name, yd_string file);

/* Each of these two takes over the bitmap that it is given. */
void yd_step_replace(yd_texture_step *step, yd_bitmap *image);
[[nodiscard]] bool yd_step_stack(yd_texture_step *step, yd_bitmap *top, yd_blend *blend);

/* Reads an argument that ends at `mark`. As with atoi, what is not a number is 0. */
int yd_read_argument(yd_reader *arguments, char mark);

/* These read an argument that ends at a colon. The second is itself an expression. */
[[nodiscard]] bool yd_step_read_colour(yd_texture_step *step, yd_pixel *colour);
[[nodiscard]] bool yd_step_read_image(yd_texture_step *step, yd_bitmap **image);

/* texture_tones.c: modifiers that change each pixel where it is. */
yd_modifier yd_modify_brighten, yd_modify_colorize, yd_modify_colorizehsl, yd_modify_contrast,
    yd_modify_hardlight, yd_modify_hsl, yd_modify_invert, yd_modify_makealpha, yd_modify_mask,
    yd_modify_multiply, yd_modify_noalpha, yd_modify_opacity, yd_modify_overlay, yd_modify_screen;

/* texture_layout.c: modifiers that cut, turn and put together. */
yd_modifier yd_modify_combine, yd_modify_crack, yd_modify_cracko, yd_modify_fill, yd_modify_lowpart,
    yd_modify_png, yd_modify_resize, yd_modify_sheet, yd_modify_transform, yd_modify_verticalframe;

/* texture_cube.c */
yd_modifier yd_modify_inventorycube;

/* texture_stand_ins.c: our own version of a file that comes with Luanti's client, or else null. */
yd_bitmap *yd_texture_stand_in(yd_string name);

#endif
