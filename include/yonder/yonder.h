/* yonder.h: all of libyonder. Blocks go in, and far meshes come out, with no GL and no window.
 *
 *     world.h   holds terrain at every level of detail. You fill it, or it reads a Luanti world.
 *     view.h    follows one camera: it makes meshes on threads of its own, and says what to draw.
 *     mesh.h    gives a mesh's quads, or its triangles.
 *     base.h    has errors, and the rules that hold for every call.
 *
 * The headers are C11, and also compile as later C and as C++. */
#ifndef YONDER_YONDER_H
#define YONDER_YONDER_H

#include <yonder/view.h>

#endif
