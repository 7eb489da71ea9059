/* viewer.h: one view of a source and all that it takes to draw it, for a window or a picture. */
#ifndef YD_VIEWER_H
#define YD_VIEWER_H

#include "app/mapper.h"
#include "app/options.h"
#include "app/places.h"
#include "play/session.h"
#include "render/renderer.h"
#include "sources/source.h"
#include "view/path.h"

typedef YD_ARRAY(double) yd_timings;

/* In which frames the passes are timed. That slows llvmpipe a little. */
typedef enum yd_pass_timing {
    YD_SAMPLE_PASSES,
    YD_ALWAYS_TIME_PASSES,
    YD_NEVER_TIME_PASSES
} yd_pass_timing;

/* All zeroes is closed. */
typedef struct yd_viewer {
    const yd_options *options;
    yd_source *source;
    yd_session *session; /* null unless the source is a server or a recording */
    unsigned holds;      /* what the source does */
    yd_path path;        /* empty unless --path was given */
    yd_places places;    /* empty if there is a session */
    yd_turf *turf;       /* null unless the source is of regions */
    yd_skins *skins;
    yd_scene *scene; /* these two are made again when a server's assets arrive */
    yd_view view;    /* the caller moves its camera */
    yd_renderer *renderer;
    yd_quality quality;   /* the caller may change this and the next three between frames */
    double allowed_nodes; /* how far a server lets the player see */
    double hours;         /* the time of day */
    double seconds;       /* for animations, waves and clouds */
    yd_sky sky;
    yd_drawn_boxes boxes;
    yd_gates gates;   /* as they are in this frame */
    size_t kawooshes; /* how many of them have burst open so far */
    bool awaiting_server, minimap_allowed, debugging_forbidden;
    yd_map_reach map_reach; /* what a server lets the maps show */
    yd_mapper *mapper;      /* made by a window's maps, and destroyed with the skins */
    yd_session_state visit;
    double earlier_ms; /* what the caller has already spent on the next frame */

    double fetched_s;  /* when the server was seen to have sent all in view; else infinite */
    double followed_s; /* the scene knows of all that was stored before this */
    double complete_s; /* 0 until the view first is */
    double last_frame_ms;
    bool keep_timings;
    yd_timings frame_ms, main_ms;
    yd_timings window_ms;  /* with all that a window adds, which the caller times */
    yd_draw_counts counts; /* of the last frame that was timed */
    yd_pass_times passes;  /* of a sample of those */
    yd_request_log *requests;
    yd_pass_timing pass_timing;
    yd_inspection inspection; /* see inspecting.h */
    yd_pose frozen;           /* the camera that culls, while that is inspected */
} yd_viewer;

/* Opens the source and places the camera. Needs no GL. Borrows the options. */
[[nodiscard]] bool yd_viewer_open(yd_viewer *viewer, const yd_options *options, yd_error *error);

/* Makes ready to draw, with the GL context that is current. */
[[nodiscard]] bool yd_viewer_start(yd_viewer *viewer, bool offscreen, yd_error *error);

/* Loads everything again, for another texture pack in the options. The camera, the clocks and any
 * session carry on. For a window only. */
[[nodiscard]] bool yd_viewer_reload(yd_viewer *viewer, yd_error *error);

/* Makes the scene again if a server's assets have arrived since. Each frame calls this. */
[[nodiscard]] bool yd_viewer_take_up_assets(yd_viewer *viewer, yd_error *error);

/* While the context is still current. */
void yd_viewer_close(yd_viewer *viewer);

/* True unless the last frame had all that is in view. */
bool yd_viewer_is_loading(const yd_viewer *viewer);

/* Takes in what a frame would of the loader's work, and orders more, without drawing. */
[[nodiscard]] bool yd_viewer_load(yd_viewer *viewer, yd_error *error);

/* Loads, without drawing, until nothing is waiting: in view, or for a moving camera, all around. */
[[nodiscard]] bool yd_viewer_complete(yd_viewer *viewer, yd_error *error);

/* One whole frame, with whatever has loaded: select, cull, draw, and wait for the GPU. */
[[nodiscard]] bool yd_viewer_draw(yd_viewer *viewer, yd_error *error);

/* Completes the view and draws it in a way that does not depend on the frames before, so that the
 * same camera always gives the same picture. */
[[nodiscard]] bool yd_viewer_draw_still(yd_viewer *viewer, yd_error *error);

/* Sets the gates to that moment of --clock, or that long after the path's first line, unless
 * they are a server's. */
void yd_viewer_show_gates(yd_viewer *viewer, double seconds);

/* Where frame `number` of `count` is, when they are spread evenly along the path. */
yd_pose yd_viewer_pose_of_frame(const yd_viewer *viewer, int number, int count);

#endif
