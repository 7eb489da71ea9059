#include "render/program.h"

#include "base/memory.h"

#include <string.h>

extern const char yd_terrain_vert[], yd_facet_vert[], yd_pane_vert[], yd_box_vert[], yd_body_vert[],
    yd_screen_vert[], yd_sky_vert[], yd_mouth_vert[], yd_canvas_vert[];
extern const char yd_terrain_frag[], yd_facet_frag[], yd_box_frag[], yd_pane_frag[],
    yd_farthest_frag[], yd_shade_frag[], yd_sky_frag[], yd_skybox_frag[], yd_body_frag[],
    yd_water_frag[], yd_murk_frag[], yd_canvas_frag[];
extern const char yd_sod_vert[], yd_sod_frag[], yd_holed_sod_frag[], yd_sea_frag[],
    yd_turf_textures_frag[], yd_turf_materials_frag[];
extern const char yd_ring_vert[], yd_ring_frag[], yd_small_ring_frag[], yd_horizon_vert[],
    yd_horizon_frag[], yd_kawoosh_frag[], yd_cover_vert[], yd_hollow_frag[];
extern const char yd_levels_frag[], yd_overdraw_frag[];
extern const char yd_recall_comp[], yd_kept_vert[], yd_retest_comp[], yd_finer_vert[],
    yd_gather_frag[];

typedef struct stages {
    const char *label, *vertex, *fragment, *compute;
} stages;

static const stages stages_of[] = {
    [YD_QUAD_PROGRAM] = {"quads", yd_terrain_vert, yd_terrain_frag, nullptr},
    [YD_KEPT_QUAD_PROGRAM] = {"kept quads", yd_kept_vert, yd_terrain_frag, nullptr},
    [YD_QUAD_SHADOW_PROGRAM] = {"shadows", yd_terrain_vert, nullptr, nullptr},
    [YD_FACET_PROGRAM] = {"facets", yd_facet_vert, yd_facet_frag, nullptr},
    [YD_BOX_PROGRAM] = {"boxes", yd_box_vert, yd_box_frag, nullptr},
    [YD_MOUTH_PROGRAM] = {"mouth", yd_mouth_vert, nullptr, nullptr},
    [YD_RING_PROGRAM] = {"rings", yd_ring_vert, yd_ring_frag, nullptr},
    [YD_SMALL_RING_PROGRAM] = {"small rings", yd_ring_vert, yd_small_ring_frag, nullptr},
    [YD_RING_SHADOW_PROGRAM] = {"shadows of rings", yd_ring_vert, nullptr, nullptr},
    [YD_HORIZON_PROGRAM] = {"horizons", yd_horizon_vert, yd_horizon_frag, nullptr},
    [YD_KAWOOSH_PROGRAM] = {"kawooshes", yd_horizon_vert, yd_kawoosh_frag, nullptr},
    [YD_COVER_PROGRAM] = {"covers", yd_cover_vert, nullptr, nullptr},
    [YD_HOLLOW_PROGRAM] = {"hollows", yd_cover_vert, yd_hollow_frag, nullptr},
    [YD_RECALL_PROGRAM] = {"recall", nullptr, nullptr, yd_recall_comp},
    [YD_RETEST_PROGRAM] = {"retest", nullptr, nullptr, yd_retest_comp},
    [YD_GATHER_PROGRAM] = {"gather", yd_finer_vert, yd_gather_frag, nullptr},
    [YD_FARTHEST_PROGRAM] = {"farthest", yd_finer_vert, yd_farthest_frag, nullptr},
    [YD_SHADE_PROGRAM] = {"shade", yd_screen_vert, yd_shade_frag, nullptr},
    [YD_SKY_PROGRAM] = {"sky", yd_sky_vert, yd_sky_frag, nullptr},
    [YD_SKYBOX_PROGRAM] = {"skybox", yd_screen_vert, yd_skybox_frag, nullptr},
    [YD_BODY_PROGRAM] = {"bodies", yd_body_vert, yd_body_frag, nullptr},
    [YD_PANE_PROGRAM] = {"panes", yd_pane_vert, yd_pane_frag, nullptr},
    [YD_WATER_PROGRAM] = {"water", yd_screen_vert, yd_water_frag, nullptr},
    [YD_MURK_PROGRAM] = {"murk", yd_screen_vert, yd_murk_frag, nullptr},
    [YD_SOD_PROGRAM] = {"sods", yd_sod_vert, yd_sod_frag, nullptr},
    [YD_HOLED_SOD_PROGRAM] = {"holed sods", yd_sod_vert, yd_holed_sod_frag, nullptr},
    [YD_SOD_SHADOW_PROGRAM] = {"shadows of sods", yd_sod_vert, nullptr, nullptr},
    [YD_SEA_PROGRAM] = {"sea", yd_screen_vert, yd_sea_frag, nullptr},
    [YD_TEXTURES_PROGRAM] = {"textures", yd_screen_vert, yd_turf_textures_frag, nullptr},
    [YD_MATERIALS_PROGRAM] = {"materials", yd_screen_vert, yd_turf_materials_frag, nullptr},
    [YD_LEVELS_PROGRAM] = {"levels", yd_screen_vert, yd_levels_frag, nullptr},
    [YD_OVERDRAW_PROGRAM] = {"overdraw", yd_screen_vert, yd_overdraw_frag, nullptr},
    [YD_CANVAS_PROGRAM] = {"canvas", yd_canvas_vert, yd_canvas_frag, nullptr},
};

static bool attach(GLuint program, GLenum stage, const char *source, bool clipped, char *log,
                   GLsizei log_size) {
    if (!source) {
        return true;
    }
    GLuint shader = glCreateShader(stage);
    GLint compiled = GL_FALSE;
    const char *body = strchr(source, '\n'); /* the version must come first */
    const char *parts[] = {source, clipped ? "\n#define CLIPPED" : "", body};
    glShaderSource(shader, YD_COUNT(parts), parts, (const GLint[]){(GLint)(body - source), -1, -1});
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, log_size, nullptr, log);
    glAttachShader(program, shader);
    glDeleteShader(shader); /* it lives on with the program */
    return compiled;
}

static GLuint link_variant(yd_program which, bool clipped, yd_error *error) {
    stages sources = stages_of[which];
    char log[512] = "";
    GLint linked = GL_FALSE;
    GLuint program = glCreateProgram();
    glObjectLabel(GL_PROGRAM, program, -1, sources.label);
    if (attach(program, GL_VERTEX_SHADER, sources.vertex, clipped, log, sizeof log) &&
        attach(program, GL_FRAGMENT_SHADER, sources.fragment, false, log, sizeof log) &&
        attach(program, GL_COMPUTE_SHADER, sources.compute, false, log, sizeof log)) {
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        glGetProgramInfoLog(program, sizeof log, nullptr, log);
    }
    if (!linked) {
        glDeleteProgram(program);
        yd_error_set(error, "the graphics driver refused the %s shader: %s", sources.label, log);
        return 0;
    }
    return program;
}

GLuint yd_program_link(yd_program which, yd_error *error) {
    return link_variant(which, false, error);
}

static bool can_be_clipped(yd_program program) {
    const char *vertex = stages_of[program].vertex;
    return vertex && strstr(vertex, "gl_ClipDistance");
}

void yd_programs_use(yd_programs *programs, yd_program program) {
    bool clipped = programs->clipping && can_be_clipped(program);
    GLuint *linked = &programs->linked[clipped][program];
    if (!*linked && !programs->failed) {
        *linked = link_variant(program, clipped, &programs->error);
        programs->failed = !*linked;
    }
    glUseProgram(*linked);
    (clipped ? glEnable : glDisable)(GL_CLIP_DISTANCE0);
}

void yd_programs_destroy(yd_programs *programs) {
    for (size_t i = 0; i < YD_COUNT(*programs->linked); i++) {
        glDeleteProgram(programs->linked[false][i]);
        glDeleteProgram(programs->linked[true][i]);
    }
    glDeleteVertexArrays(1, &programs->no_vertices);
    *programs = (yd_programs){};
}

void yd_programs_draw(yd_programs *programs, yd_program program, int vertex_count) {
    if (!programs->no_vertices) {
        glCreateVertexArrays(1, &programs->no_vertices);
    }
    yd_programs_use(programs, program);
    glBindVertexArray(programs->no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, vertex_count);
}

void yd_programs_cover(yd_programs *programs, yd_program program) {
    yd_programs_draw(programs, program, 3);
}
