#include "render/inspector.h"

#include "render/frame.h"
#include "render/passes.h"

static_assert(YD_SHADER_INSPECTION_COLOURS == YD_INSPECTION_COLOURS &&
                  YD_SHADER_TOP_LEVEL == YD_TOP_LEVEL &&
                  YD_SHADER_SECTION_SHIFT == YD_SECTION_SHIFT,
              "the shaders know these");

void yd_inspector_destroy(yd_inspector *inspector) {
    free(inspector->tree.items);
    yd_table_texture_destroy(&inspector->tree_texture);
    *inspector = (yd_inspector){};
}

static void place_onlooker(yd_inspector *inspector, const yd_pose *onlooker) {
    yd_view_settings *settings = &inspector->seen.settings;
    for (int axis = 0; axis < 3; axis++) {
        inspector->offset[axis] = (float)(settings->camera.pose.eye[axis] - onlooker->eye[axis]);
    }
    settings->camera.pose = *onlooker;
    settings->far_nodes = 2 * (settings->far_nodes + glm_vec3_norm(inspector->offset));
}

void yd_inspector_prepare(yd_inspector *inspector, yd_shot *shot, const yd_view *view,
                          const yd_scene *scene, const yd_frame_desc *desc) {
    inspector->inspection = desc->inspection;
    inspector->seen = (yd_view){.settings = view->settings, .split_nodes = view->split_nodes};
    yd_targets_want_stencil(&shot->targets, desc->inspection == YD_INSPECT_OVERDRAW);
    if (desc->inspection == YD_INSPECT_LEVELS) {
        yd_choice_tree *tree = &inspector->tree;
        yd_choice_tree_fill(tree, view, scene);
        yd_table_texture_fill(&inspector->tree_texture, GL_R32I, tree->items,
                              tree->count * sizeof *tree->items);
    } else if (desc->inspection == YD_INSPECT_CULLING) {
        place_onlooker(inspector, &desc->onlooker);
    }
}

/* Only the solids' framebuffer has a stencil, so no other pass is counted. */
void yd_inspector_begin(const yd_inspector *inspector, const yd_shot *shot) {
    if (inspector->inspection == YD_INSPECT_OVERDRAW) {
        glClearNamedFramebufferiv(shot->targets.solid.framebuffer, GL_STENCIL, 0, &(GLint){0});
        glStencilOp(GL_KEEP, GL_INCR, GL_INCR);
        glEnable(GL_STENCIL_TEST);
    }
}

static void begin_colouring(const yd_shot *shot, yd_program program) {
    vec3 palette[YD_INSPECTION_COLOURS];
    for (int i = 0; i < YD_INSPECTION_COLOURS; i++) {
        for (int channel = 0; channel < 3; channel++) {
            uint32_t value = yd_inspection_colours[i] >> (16 - 8 * channel) & UINT8_MAX;
            palette[i][channel] = (float)value / UINT8_MAX;
        }
    }
    glBindFramebuffer(GL_FRAMEBUFFER, shot->targets.over_solid);
    glBindTextureUnit(YD_UNIT_DEPTHS, shot->targets.solid.depths);
    glTextureBarrier();
    yd_programs_use(&shot->studio->programs, program);
    glUniform3fv(YD_LOCATION_PALETTE, YD_INSPECTION_COLOURS, (const float *)palette);
}

static void show_levels(const yd_inspector *inspector, const yd_shot *shot) {
    GLint node[3];
    vec3 within;
    for (int axis = 0; axis < 3; axis++) {
        double eye = inspector->seen.settings.camera.pose.eye[axis] + 0.5;
        node[axis] = (GLint)floor(eye) - yd_key_first_node(yd_key_root(0), axis);
        within[axis] = (float)(eye - floor(eye));
    }
    begin_colouring(shot, YD_LEVELS_PROGRAM);
    glUniform3iv(YD_LOCATION_EYE_NODE, 1, node);
    glUniform3fv(YD_LOCATION_EYE_IN_NODE, 1, within);
    glBindTextureUnit(YD_UNIT_CHOICES, inspector->tree_texture.texture);
    glEnable(GL_DEPTH_TEST); /* which spares the sky */
    glDepthFunc(GL_LESS);
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    yd_programs_cover(&shot->studio->programs, YD_LEVELS_PROGRAM);
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
}

static void show_overdraw(const yd_shot *shot) {
    GLuint depths = shot->targets.solid.depths;
    glDisable(GL_STENCIL_TEST);
    glTextureParameteri(depths, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
    begin_colouring(shot, YD_OVERDRAW_PROGRAM);
    glUniform1iv(YD_LOCATION_STEPS, YD_INSPECTION_COLOURS, yd_overdraw_steps);
    yd_programs_cover(&shot->studio->programs, YD_OVERDRAW_PROGRAM);
    glTextureParameteri(depths, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_DEPTH_COMPONENT);
}

/* Faces are placed from the eye that chose them, and pixels are shaded from the onlooker's. */
static void show_culling(const yd_inspector *inspector, yd_shot *shot) {
    yd_frame_block *frame = &shot->frame;
    vec3 offset;
    memcpy(offset, inspector->offset, sizeof offset);
    yd_frame_set_view(frame, &inspector->seen);
    yd_frame_set_shadows(frame, &inspector->seen, nullptr);
    glm_translate(frame->to_clip, offset);
    frame->haze_per_node = 0;
    for (int sector = 0; sector < YD_SECTORS; sector++) {
        shot->hidden_nodes[sector] = 2 * frame->far_nodes;
    }
    glNamedBufferData(shot->uniforms, sizeof *frame, frame, GL_STREAM_DRAW);
    shot->is_replay = true;
    yd_passes_draw(shot);
    shot->is_replay = false;
}

void yd_inspector_finish(const yd_inspector *inspector, yd_shot *shot) {
    if (inspector->inspection == YD_NO_INSPECTION) {
        return;
    }
    yd_stopwatch_lap(&shot->studio->stopwatch, "inspect");
    if (inspector->inspection == YD_INSPECT_LEVELS) {
        show_levels(inspector, shot);
    } else if (inspector->inspection == YD_INSPECT_OVERDRAW) {
        show_overdraw(shot);
    } else {
        show_culling(inspector, shot);
    }
}
