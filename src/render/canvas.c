#include "render/canvas.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "base/table.h"
#include "render/program.h"
#include "render/shared.h"

#include <assert.h>

enum { MAX_BYTES = 128 << 20, MAX_SIDE_PIXELS = 4096, SWEEP_FRAMES = 64, MAX_CLIPS = 6 };

typedef struct clip {
    yd_rect rect;
    yd_disc disc;
} clip;

constexpr clip EVERYWHERE = {{0, 0, 1 << 15, 1 << 15}, {0, 0, 1 << 16}};

typedef struct stamp {
    GLuint texture;
    yd_rect place;
    clip clip;
    uint32_t colour;
} stamp;

struct yd_canvas {
    GLuint program, no_vertices, white;
    yd_table sprites;
    size_t bytes;
    uint64_t frame;
    clip clips[MAX_CLIPS];
    int clip_depth;
    YD_ARRAY(stamp) stamps;
};

static GLuint create_texture(const uint8_t *pixels, int width, int height, int pitch) {
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, width, height);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, pitch / 4);
    glTextureSubImage2D(texture, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    return texture;
}

yd_sprite yd_sprite_create(const uint8_t *pixels, int width, int height) {
    return (yd_sprite){width, height, .texture = create_texture(pixels, width, height, 4 * width)};
}

void yd_sprite_destroy(yd_sprite *sprite) {
    if (sprite->texture) {
        glDeleteTextures(1, &sprite->texture);
    }
    *sprite = (yd_sprite){};
}

yd_canvas *yd_canvas_create(yd_error *error) {
    GLuint program = yd_program_link(YD_CANVAS_PROGRAM, error);
    if (!program) {
        return nullptr;
    }
    yd_canvas *canvas = YD_NEW(yd_canvas, 1);
    canvas->program = program;
    canvas->clips[0] = EVERYWHERE;
    canvas->white = create_texture((const uint8_t[]){255, 255, 255, 255}, 1, 1, 4);
    glCreateVertexArrays(1, &canvas->no_vertices);
    return canvas;
}

static size_t bytes_of(const yd_sprite *sprite) {
    return 4 * (size_t)sprite->width * (size_t)sprite->height;
}

static void drop_sprites_unused_since(yd_canvas *canvas, uint64_t frame) {
    yd_table kept = {};
    for (size_t i = 0; i < canvas->sprites.capacity; i++) {
        yd_sprite *sprite = canvas->sprites.entries[i].value;
        if (sprite && sprite->used_frame >= frame) {
            yd_table_put(&kept, canvas->sprites.entries[i].key, sprite);
        } else if (sprite) {
            canvas->bytes -= bytes_of(sprite);
            yd_sprite_destroy(sprite);
            free(sprite);
        }
    }
    yd_table_clear(&canvas->sprites);
    canvas->sprites = kept;
}

void yd_canvas_destroy(yd_canvas *canvas) {
    if (canvas) {
        drop_sprites_unused_since(canvas, UINT64_MAX);
        glDeleteProgram(canvas->program);
        glDeleteVertexArrays(1, &canvas->no_vertices);
        glDeleteTextures(1, &canvas->white);
        free(canvas->stamps.items);
        free(canvas);
    }
}

const yd_sprite *yd_canvas_find(yd_canvas *canvas, uint64_t key) {
    yd_sprite *sprite = yd_table_get(&canvas->sprites, key);
    if (sprite) {
        sprite->used_frame = canvas->frame;
    }
    return sprite;
}

const yd_sprite *yd_canvas_add(yd_canvas *canvas, uint64_t key, const uint8_t *pixels, int width,
                               int height, int pitch) {
    if (canvas->bytes > MAX_BYTES || width < 1 || height < 1) {
        return nullptr;
    }
    yd_sprite *sprite = YD_NEW(yd_sprite, 1);
    sprite->width = yd_min(width, MAX_SIDE_PIXELS);
    sprite->height = yd_min(height, MAX_SIDE_PIXELS);
    sprite->texture = create_texture(pixels, sprite->width, sprite->height, pitch);
    sprite->used_frame = canvas->frame;
    canvas->bytes += bytes_of(sprite);
    yd_table_put(&canvas->sprites, key, sprite);
    return sprite;
}

void yd_canvas_stamp(yd_canvas *canvas, const yd_sprite *sprite, yd_rect place, uint32_t colour) {
    place.x = roundf(place.x); /* or text would be blurred */
    place.y = roundf(place.y);
    YD_PUSH(canvas->stamps, (stamp){sprite ? sprite->texture : canvas->white, place,
                                    canvas->clips[canvas->clip_depth], colour});
}

void yd_canvas_clip(yd_canvas *canvas, yd_rect part) {
    assert(canvas->clip_depth + 1 < MAX_CLIPS);
    clip next = canvas->clips[canvas->clip_depth];
    yd_rect outer = next.rect;
    float left = fmaxf(part.x, outer.x);
    float top = fmaxf(part.y, outer.y);
    float right = fminf(part.x + part.width, outer.x + outer.width);
    float bottom = fminf(part.y + part.height, outer.y + outer.height);
    next.rect = (yd_rect){left, top, fmaxf(right - left, 0), fmaxf(bottom - top, 0)};
    canvas->clips[++canvas->clip_depth] = next;
}

void yd_canvas_clip_disc(yd_canvas *canvas, yd_disc part) {
    float reach = part.radius + 1; /* its edge is soft */
    yd_canvas_clip(canvas, (yd_rect){part.x - reach, part.y - reach, 2 * reach, 2 * reach});
    canvas->clips[canvas->clip_depth].disc = part;
}

void yd_canvas_unclip(yd_canvas *canvas) { canvas->clip_depth--; }

/* As left, top, right and bottom. */
static void set_edges(GLint location, yd_rect rect) {
    glUniform4f(location, rect.x, rect.y, rect.x + rect.width, rect.y + rect.height);
}

void yd_canvas_draw(yd_canvas *canvas, int width, int height) {
    glViewport(0, 0, width, height);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glUseProgram(canvas->program);
    glBindVertexArray(canvas->no_vertices);
    glUniform2f(YD_LOCATION_WINDOW, (float)width, (float)height);
    for (size_t i = 0; i < canvas->stamps.count; i++) {
        const stamp *next = &canvas->stamps.items[i];
        set_edges(YD_LOCATION_PLACEMENT, next->place);
        set_edges(YD_LOCATION_CLIP, next->clip.rect);
        glUniform3f(YD_LOCATION_DISC, next->clip.disc.x, next->clip.disc.y, next->clip.disc.radius);
        glUniform1ui(YD_LOCATION_COLOUR, next->colour);
        glBindTextureUnit(YD_UNIT_SPRITE, next->texture);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    glDisable(GL_BLEND);
    canvas->stamps.count = 0;
    if (++canvas->frame % SWEEP_FRAMES == 0) {
        drop_sprites_unused_since(canvas, canvas->frame - SWEEP_FRAMES);
    }
}
