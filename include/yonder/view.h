/* view.h: chooses what one camera draws, and makes those meshes on threads of its own.
 *
 * Coarse meshes come first, and finer ones take their place within one frame, so each frame covers
 * all that has loaded exactly once. Its ranges include the seams that close the gaps between
 * levels.
 *
 * Threads: one at a time may use a view. The views of a world may be on different threads. */
#ifndef YONDER_VIEW_H
#define YONDER_VIEW_H

#include <yonder/mesh.h>
#include <yonder/world.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct yonder_view yonder_view;

typedef struct yonder_view_desc {
    /* Both may be NULL. They are called on your own thread, from within the calls below, and must
     * not make those calls on this view. The first is the place to upload a mesh: what it returns
     * is the mesh's handle in each draw. A mesh lives until the second returns. */
    void *(*mesh_created)(void *context, const yonder_mesh *mesh);
    void (*mesh_destroyed)(void *context, const yonder_mesh *mesh, void *handle);
    void *context;

    int threads; /* that make meshes, up to 256. The default is one for each core. */
    /* For meshes, at 16 bytes a quad; 256 MiB by default. Past it detail gives way, never coverage.
     */
    size_t budget_bytes;
} yonder_view_desc;

/* `desc` may be NULL. */
yonder_view *yonder_view_create(yonder_world *world, const yonder_view_desc *desc,
                                yonder_error *error);

/* Destroys its meshes too. */
void yonder_view_destroy(yonder_view *view);

typedef struct yonder_camera {
    double eye[3];        /* within 100,000 of the origin along each axis */
    double yaw_degrees;   /* 0 faces +Z, and 90 faces -X */
    double pitch_degrees; /* from -90 to 90; positive looks up */
    double fov_degrees;   /* vertical, from 1 to 170; 72 by default */
    int width, height;    /* of the picture, in pixels; 1280 and 720 by default */
    double far_nodes;     /* 4,096 by default */
    double detail_pixels; /* the largest that a coarse cell may appear, up to 256; 4 by default */
    /* Also lists what is out of view, and what faces away from the eye: for a shadow map, a camera
     * that rolls, a file, or an engine that culls for itself. */
    bool all_round;
} yonder_camera;

/* Some quads of one mesh. */
typedef struct yonder_draw {
    const yonder_mesh *mesh;
    void *handle;
    float offset[3]; /* the mesh's origin less the eye, which stays precise far from the origin */
    uint32_t first_quad, quad_count;
} yonder_draw;

/* The view owns the draws. They and their meshes last until its next call. */
typedef struct yonder_frame {
    const yonder_draw *opaque; /* from front to back */
    size_t opaque_count;
    const yonder_draw *translucent; /* from back to front */
    size_t translucent_count;
    size_t waiting; /* how many meshes are known to be still to come; with 0 the frame is final */
} yonder_frame;

/* Call it once a frame. It takes in up to about 130,000 new quads, and never waits for more, reads
 * the disk or meshes. It fails, with an empty frame, if the terrain could not be read. */
bool yonder_view_update(yonder_view *view, const yonder_camera *camera, yonder_frame *frame,
                        yonder_error *error);

/* The same, but it waits until the frame is final. */
bool yonder_view_complete(yonder_view *view, const yonder_camera *camera, yonder_frame *frame,
                          yonder_error *error);

#ifdef __cplusplus
}
#endif

#endif
