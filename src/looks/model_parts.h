/* model_parts.h: what the files behind model.h share. */
#ifndef YD_MODEL_PARTS_H
#define YD_MODEL_PARTS_H

#include "looks/model.h"

/* Parts of a model past the sixth take the sixth tile. */
enum { YD_LAST_TILE = YD_FIRST_SPECIAL_SLOT - 1 };

/* model_assimp.c */

[[nodiscard]] bool yd_assimp_load(yd_error *error);

/* Assimp is shown this one file and no other. The scene is never released: call this only in a
 * process that is about to end. */
[[nodiscard]] const struct aiScene *yd_assimp_import(const char *name, yd_string content,
                                                     yd_error *error);

/* Turns a file into one that Assimp reads as Luanti reads the original. */
typedef bool yd_model_rewriter(yd_string content, yd_bytes *bare, yd_error *error);

/* model_obj.c and model_gltf.c. Assimp divides these formats into parts by other rules than
 * Luanti's, and looks for materials that are never sent. So each becomes bare geometry, in which
 * every mesh is named by the number of its tile. */
yd_model_rewriter yd_rewrite_obj, yd_rewrite_gltf, yd_rewrite_glb;

/* model_x.c */
yd_model_rewriter yd_rewrite_x;

static inline yd_string yd_without_bom(yd_string text) {
    bool has_bom = text.length >= 3 && memcmp(text.text, "\xEF\xBB\xBF", 3) == 0;
    return has_bom ? (yd_string){text.text + 3, text.length - 3} : text;
}

#endif
