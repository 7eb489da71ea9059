/* texture.c: the grammar of expressions, and their limits. */
#include "base/numbers.h"
#include "looks/texture_colour.h"
#include "looks/texture_parts.h"

enum {
    MAX_LENGTH = 65535, /* the longest that a server can send */
    MAX_DEPTH = 32,
    MAX_WORK = 1 << 26,
    WORK_PER_FILE = 1 << 13,
    WORK_PER_NEW_PIXEL = 3,
    LONGEST_QUOTE = 80,
};

/* As much of some text as suits a message. */
static yd_string quote(yd_string text) {
    return (yd_string){text.text, text.length < LONGEST_QUOTE ? text.length : LONGEST_QUOTE};
}

/* Limits */

bool yd_texture_spend(yd_texture_job *job, size_t work) {
    if (work > job->work_left) {
        return yd_fail(job->error, "it takes too much work");
    }
    job->work_left -= work;
    return true;
}

bool yd_texture_allow(yd_texture_job *job, int64_t width, int64_t height) {
    if (width < 1 || height < 1 || width > YD_BITMAP_MAX_SIDE || height > YD_BITMAP_MAX_SIDE ||
        width * height > YD_BITMAP_MAX_PIXELS) {
        return yd_fail(job->error, "a picture cannot be %jd by %jd pixels", (intmax_t)width,
                       (intmax_t)height);
    }
    return yd_texture_spend(job, WORK_PER_NEW_PIXEL * (size_t)(width * height));
}

/* Files */

yd_bitmap *yd_texture_decode(yd_texture_job *job, yd_string name, yd_string file) {
    if (!yd_texture_spend(job, WORK_PER_FILE + file.length / 4)) {
        return nullptr;
    }
    yd_bitmap *image = yd_bitmap_decode(file);
    if (!image) {
        yd_error_set(job->error, "%.*s is damaged, too large or not a picture",
                     YD_SHOWN(quote(name)));
    } else if (!yd_texture_spend(job, WORK_PER_NEW_PIXEL * yd_bitmap_area(image))) {
        free(image);
        image = nullptr;
    }
    return image;
}

static yd_bitmap *load(yd_texture_job *job, yd_string name) {
    yd_bytes file = {};
    yd_bitmap *image = nullptr;
    if (job->finder.load(job->finder.context, name, &file)) {
        image = yd_texture_decode(job, name, (yd_string){(const char *)file.items, file.count});
    } else if (yd_texture_spend(job, WORK_PER_FILE)) {
        image = yd_texture_stand_in(name);
        if (!image) {
            yd_error_set(job->error, "there is no file %.*s", YD_SHOWN(quote(name)));
        }
    }
    free(file.items);
    return image;
}

/* Steps */

void yd_step_replace(yd_texture_step *step, yd_bitmap *image) {
    free(step->image);
    step->image = image;
}

bool yd_step_stack(yd_texture_step *step, yd_bitmap *top, yd_blend *blend) {
    if (!step->image) {
        step->image = top;
        return true;
    }
    bool affordable =
        yd_texture_spend(step->job, 2 * (yd_bitmap_area(step->image) + yd_bitmap_area(top)));
    if (affordable) {
        yd_step_replace(step, yd_bitmap_stack(step->image, top, blend));
    }
    free(top);
    return affordable;
}

int yd_read_argument(yd_reader *arguments, char mark) {
    constexpr long LARGEST = 1 << 24; /* past every limit, yet safe to compute with */
    yd_string text = yd_read_until(arguments, mark);
    char digits[32] = {};
    memcpy(digits, text.text, text.length < sizeof digits ? text.length : sizeof digits - 1);
    return (int)yd_within((double)strtol(digits, nullptr, 10), -LARGEST, LARGEST);
}

bool yd_step_read_colour(yd_texture_step *step, yd_pixel *colour) {
    yd_string text = yd_read_until(&step->arguments, ':');
    return yd_colour_parse(text, colour) ||
           yd_fail(step->job->error, "\"%.*s\" is not a colour", YD_SHOWN(quote(text)));
}

/* In Luanti a backslash protects the next mark even if it is itself protected. That is what lets
 * "\\^" pass through two levels. */
static bool is_protected(yd_string text, size_t i) { return i > 0 && text.text[i - 1] == '\\'; }

bool yd_step_read_image(yd_texture_step *step, yd_bitmap **image) {
    yd_string rest = {(const char *)step->arguments.next, step->arguments.left};
    size_t end = 0;
    while (end < rest.length && (rest.text[end] != ':' || is_protected(rest, end))) {
        end++;
    }
    yd_read_bytes(&step->arguments, end + (end < rest.length));

    char *plain = YD_NEW(char, end + 1);
    size_t length = 0;
    for (size_t i = 0; i < end; i++) {
        i += rest.text[i] == '\\';
        if (i < end) {
            plain[length++] = rest.text[i];
        }
    }
    bool made = yd_texture_evaluate(step->job, (yd_string){plain, length}, image);
    free(plain);
    return made;
}

/* Modifiers */

static bool leave_alone(yd_texture_step *) { return true; }

/* Luanti goes by how a part starts, so a name comes before any that it starts with. */
static const struct modifier {
    const char *name;
    yd_modifier *apply;
    size_t work_per_pixel; /* of the picture before it; with 0 there need be none */
} MODIFIERS[] = {
    {"[applyfiltersformesh", leave_alone, 1},
    {"[brighten", yd_modify_brighten, 1},
    {"[colorizehsl:", yd_modify_colorizehsl, 12},
    {"[colorize:", yd_modify_colorize, 3},
    {"[combine:", yd_modify_combine, 0},
    {"[contrast:", yd_modify_contrast, 1},
    {"[crack:", yd_modify_crack, 3},
    {"[cracko:", yd_modify_cracko, 3},
    {"[fill:", yd_modify_fill, 0},
    {"[hardlight:", yd_modify_hardlight, 2},
    {"[hsl:", yd_modify_hsl, 12},
    {"[inventorycube{", yd_modify_inventorycube, 0},
    {"[invert:", yd_modify_invert, 1},
    {"[lowpart:", yd_modify_lowpart, 0},
    {"[makealpha:", yd_modify_makealpha, 1},
    {"[mask:", yd_modify_mask, 1},
    {"[multiply:", yd_modify_multiply, 1},
    {"[noalpha", yd_modify_noalpha, 1},
    {"[opacity:", yd_modify_opacity, 1},
    {"[overlay:", yd_modify_overlay, 2},
    {"[png:", yd_modify_png, 0},
    {"[resize:", yd_modify_resize, 1},
    {"[screen:", yd_modify_screen, 1},
    {"[sheet:", yd_modify_sheet, 1},
    {"[transform", yd_modify_transform, 4},
    {"[verticalframe:", yd_modify_verticalframe, 1},
};

static bool modify(yd_texture_step *step, yd_string part) {
    for (size_t i = 0; i < YD_COUNT(MODIFIERS); i++) {
        const struct modifier *modifier = &MODIFIERS[i];
        step->arguments = yd_reader_of(part);
        if (!yd_string_is(yd_read_text(&step->arguments, strlen(modifier->name)), modifier->name)) {
            continue;
        }
        if (!step->image && modifier->work_per_pixel > 0) {
            return yd_fail(step->job->error, "%.*s has no picture to work on",
                           YD_SHOWN(quote(part)));
        }
        size_t area = step->image ? yd_bitmap_area(step->image) : 0;
        return yd_texture_spend(step->job, modifier->work_per_pixel * area) &&
               modifier->apply(step);
    }
    return yd_fail(step->job->error, "%.*s is not a known modifier", YD_SHOWN(quote(part)));
}

/* Grammar */

static yd_bitmap *evaluate_to_picture(yd_texture_job *job, yd_string expression) {
    yd_bitmap *image;
    if (yd_texture_evaluate(job, expression, &image) && !image) {
        yd_error_set(job->error, "it names no picture");
    }
    return image;
}

/* Unlike a file, a group is not stretched to fit what it is laid on. */
static bool lay_group(yd_texture_step *step, yd_string inside) {
    yd_bitmap *group = evaluate_to_picture(step->job, inside);
    if (!group) {
        return false;
    }
    if (step->image) {
        yd_bitmap_draw(step->image, group, 0, 0, yd_blend_over);
        free(group);
    } else {
        step->image = group;
    }
    return true;
}

static bool apply_part(yd_texture_step *step, yd_string part) {
    if (part.length == 0) {
        return true;
    }
    if (part.text[0] == '[') {
        return modify(step, part);
    }
    if (part.text[0] == '(' && part.text[part.length - 1] == ')') {
        return lay_group(step, (yd_string){part.text + 1, part.length - 2});
    }
    yd_bitmap *file = load(step->job, part);
    return file && yd_step_stack(step, file, yd_blend_over);
}

static bool apply_parts(yd_texture_step *step, yd_string expression) {
    size_t start = 0;
    int open = 0;
    for (size_t i = 0; i < expression.length && open >= 0; i++) {
        int mark = is_protected(expression, i) ? 0 : expression.text[i];
        open += (mark == '(') - (mark == ')');
        if (mark == '^' && open == 0) {
            if (!apply_part(step, (yd_string){expression.text + start, i - start})) {
                return false;
            }
            start = i + 1;
        }
    }
    if (open != 0) {
        return yd_fail(step->job->error, "its parentheses do not match");
    }
    return apply_part(step, (yd_string){expression.text + start, expression.length - start});
}

bool yd_texture_evaluate(yd_texture_job *job, yd_string expression, yd_bitmap **image) {
    *image = nullptr;
    if (job->depth > MAX_DEPTH) {
        return yd_fail(job->error, "it is nested more than %d deep", MAX_DEPTH);
    }
    yd_texture_step step = {.job = job};
    job->depth++;
    bool made = apply_parts(&step, expression);
    job->depth--;
    if (made) {
        *image = step.image;
    } else {
        free(step.image);
    }
    return made;
}

yd_bitmap *yd_texture_make(yd_finder finder, yd_string expression, yd_error *error) {
    yd_error cause;
    yd_texture_job job = {.finder = finder, .error = &cause, .work_left = MAX_WORK};
    yd_bitmap *image = nullptr;
    if (expression.length > MAX_LENGTH) {
        yd_error_set(&cause, "it is longer than %d bytes", MAX_LENGTH);
    } else {
        image = evaluate_to_picture(&job, expression.length ? expression : yd_string_of(""));
    }
    if (!image) {
        yd_error_set(error, "cannot make the texture \"%.*s%s\": %s", YD_SHOWN(quote(expression)),
                     expression.length > LONGEST_QUOTE ? "..." : "", cause.message);
    }
    return image;
}
