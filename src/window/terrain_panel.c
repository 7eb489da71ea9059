#include "window/terrain_panel.h"

#include "base/colour.h"
#include "base/numbers.h"
#include "region/swatch.h"
#include "region/uuid.h"

constexpr float WIDTH = 620;
constexpr float MARGIN = 10;
constexpr float PADDING = 10;
constexpr float LINE_HEIGHT = 20;
constexpr float SWATCH_SIDE = 48;
constexpr float ROW_HEIGHT = 54;
constexpr float COLUMN_WIDTH = 54;
constexpr float HEIGHT = 2 * PADDING + 4 * LINE_HEIGHT + YD_LAYERS * ROW_HEIGHT + 4;

static const yd_text_style plain = {.alignment = {1, 0}};
static const yd_text_style faint = {.colour = YD_FAINT_COLOUR, .alignment = {1, 0}};

/* Swatches */

static void drop_swatches(yd_terrain_panel *panel) {
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        yd_sprite_destroy(&panel->swatches[layer]);
    }
}

void yd_terrain_panel_close(yd_terrain_panel *panel) {
    drop_swatches(panel);
    *panel = (yd_terrain_panel){};
}

static yd_sprite draw_swatch(const yd_region *region, const yd_layers *layers, int layer) {
    yd_swatch swatch;
    yd_pixel pixels[YD_COUNT(swatch.texels)];
    yd_swatch_make(region, layers, layer, &swatch);
    for (int i = 0; i < swatch.side * swatch.side; i++) {
        const float *parts = swatch.texels[i].parts;
        pixels[i] = (yd_pixel){yd_srgb_of(parts[0]), yd_srgb_of(parts[1]), yd_srgb_of(parts[2]),
                               (uint8_t)lroundf(UINT8_MAX * parts[3])};
    }
    return yd_sprite_create(&pixels->r, swatch.side, swatch.side);
}

/* Rows */

typedef struct sheet {
    yd_terrain_panel *panel;
    yd_painter *painter;
    const yd_region *region;
    const yd_layers *layers;
    bool hides_layers;
    float left, right;
} sheet;

static char *describe(const sheet *page, int layer) {
    static const char *const states[] = {
        [YD_LAYER_AWAITED] = "waiting", [YD_LAYER_PARTLY_LOADED] = "partly loaded",
        [YD_LAYER_LOADED] = "loaded",   [YD_LAYER_LACKS_MAPS] = "loaded, but a map is missing",
        [YD_LAYER_MISSING] = "missing",
    };
    const yd_layer *item = &page->layers->items[layer];
    if (page->hides_layers) {
        return yd_format("Layer %d: hidden", layer + 1);
    }
    if (page->layers->is_blank) {
        return yd_format("Layer %d: texture or material, waiting", layer + 1);
    }
    return yd_format("Layer %d: %s, %s%s", layer + 1,
                     page->layers->uses_materials ? "material" : "texture", states[item->state],
                     item->is_stand_in ? "; a stand-in" : "");
}

/* Takes the text. */
static void paint_cell(const sheet *page, int corner, float y, char *text, uint32_t colour) {
    float x = page->right - COLUMN_WIDTH * (float)(YD_REGION_CORNERS - 1 - corner);
    yd_paint_text(page->painter, text, x, y,
                  &(yd_text_style){.colour = colour, .alignment = {-1, 0}});
    free(text);
}

static void paint_swatch(const sheet *page, int layer, yd_rect place) {
    yd_sprite *sprite = &page->panel->swatches[layer];
    yd_paint_rect(page->painter, place, YD_FIELD_COLOUR);
    if (!page->hides_layers && !page->layers->is_blank) {
        if (!sprite->texture) {
            *sprite = draw_swatch(page->region, page->layers, layer);
        }
        yd_paint_sprite(page->painter, sprite, place);
    }
    yd_paint_frame(page->painter, place, 1, YD_EDGE_COLOUR);
}

static void paint_row(const sheet *page, int layer, float top) {
    const yd_region *region = page->region;
    float middle = top + SWATCH_SIDE / 2;
    float left = page->left + SWATCH_SIDE + PADDING;
    char *description = describe(page, layer);
    paint_swatch(page, layer, (yd_rect){page->left, top, SWATCH_SIDE, SWATCH_SIDE});
    yd_paint_text(page->painter, description, left, middle - LINE_HEIGHT / 2, &plain);
    free(description);
    if (!page->hides_layers) {
        yd_paint_text(
            page->painter, yd_uuid_format(region->layers[layer]).text, left,
            middle + LINE_HEIGHT / 2,
            &(yd_text_style){.colour = YD_FAINT_COLOUR, .alignment = {1, 0}, .monospaced = true});
    }
    for (int corner = 0; corner < YD_REGION_CORNERS; corner++) {
        float pure = region->start[corner] + region->range[corner] * (float)layer / YD_LAYERS;
        paint_cell(page, corner, middle, yd_format("%.4g", pure), YD_WHITE);
    }
}

static void paint_heading(const sheet *page, float top) {
    static const char *const corners[] = {
        [YD_SW] = "SW", [YD_NW] = "NW", [YD_SE] = "SE", [YD_NE] = "NE"};
    yd_painter *painter = page->painter;
    float room = page->right - page->left - YD_REGION_CORNERS * COLUMN_WIDTH;
    yd_painter_clip(painter, (yd_rect){page->left, top, room, LINE_HEIGHT});
    yd_paint_text(painter, page->region->name, page->left, top + LINE_HEIGHT / 2,
                  &(yd_text_style){.colour = YD_FOCUS_COLOUR, .alignment = {1, 0}});
    yd_painter_unclip(painter);
    paint_cell(page, YD_NE, top + LINE_HEIGHT / 2, yd_format("Purest at, in metres"),
               YD_FAINT_COLOUR);
    for (int corner = 0; corner < YD_REGION_CORNERS; corner++) {
        paint_cell(page, corner, top + 1.5F * LINE_HEIGHT, yd_format("%s", corners[corner]),
                   YD_FAINT_COLOUR);
    }
}

static void paint_footing(const sheet *page, float top, bool shows_materials) {
    char *water = yd_format("Water at %.4g m", page->region->water_height);
    yd_paint_text(page->painter, water, page->left, top + LINE_HEIGHT / 2, &plain);
    free(water);
    yd_paint_text(page->painter,
                  shows_materials
                      ? "The PBR setting is on. Off, it hides materials in this panel only."
                      : "The PBR setting is off, which hides materials in this panel only.",
                  page->left, top + 1.5F * LINE_HEIGHT, &faint);
}

/* The panel */

static size_t nearest_region(const yd_estate *estate, const double eye[3]) {
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < estate->regions.count; i++) {
        const yd_region *region = &estate->regions.items[i];
        double x = yd_within(eye[YD_X], region->first[0], region->first[0] + region->size[0] - 1);
        double z = yd_within(eye[YD_Z], region->first[1], region->first[1] + region->size[1] - 1);
        double distance = hypot(x - eye[YD_X], z - eye[YD_Z]);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}

void yd_terrain_panel_paint(yd_terrain_panel *panel, yd_painter *painter, const yd_viewer *viewer,
                            bool shows_materials, yd_rect window) {
    const yd_estate *estate = yd_source_estate(viewer->source);
    size_t region = nearest_region(estate, viewer->view.settings.camera.pose.eye);
    const yd_layers *layers = yd_race_layers(yd_source_race(viewer->source), region);
    if (region != panel->region || layers->revision != panel->revision) {
        drop_swatches(panel);
        panel->region = region;
        panel->revision = layers->revision;
    }
    yd_rect whole = {MARGIN, window.height - MARGIN - HEIGHT, WIDTH, HEIGHT};
    sheet page = {
        .panel = panel,
        .painter = painter,
        .region = &estate->regions.items[region],
        .layers = layers,
        .hides_layers = layers->uses_materials && !shows_materials,
        .left = whole.x + PADDING,
        .right = whole.x + whole.width - PADDING,
    };
    yd_paint_rect(painter, whole, YD_PANEL_COLOUR);
    paint_heading(&page, whole.y + PADDING);
    float top = whole.y + PADDING + 2 * LINE_HEIGHT;
    for (int layer = YD_LAYERS - 1; layer >= 0; layer--) {
        paint_row(&page, layer, top);
        top += ROW_HEIGHT;
    }
    paint_footing(&page, top + 4, shows_materials);
    yd_layers_release(layers);
}
