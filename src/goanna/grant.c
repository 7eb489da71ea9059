#include "goanna/grant.h"

#include "base/text.h"

constexpr double USUAL_RANGE_NODES = 512;

static bool is_true(const char *value) {
    yd_string word = yd_string_of(value);
    return yd_string_is(word, "true") || yd_string_is(word, "1") || yd_string_is(word, "yes") ||
           yd_string_is(word, "on");
}

/* An operator may have typed anything, and Goanna's server then keeps to the usual range. */
static double range_of(const char *value) {
    double nodes = 0;
    return yd_parse_number(value, &nodes) ? fmax(nodes, 0) : USUAL_RANGE_NODES;
}

static void set_revision(yd_goanna_grant *grant, const char *value) {
    bool sound = strlen(value) == YD_GOANNA_REVISION_DIGITS &&
                 strspn(value, "0123456789abcdefABCDEF") == YD_GOANNA_REVISION_DIGITS;
    memset(grant->surface_revision, 0, sizeof grant->surface_revision);
    memcpy(grant->surface_revision, value, sound ? YD_GOANNA_REVISION_DIGITS : 0);
}

static void set(yd_goanna_grant *grant, yd_string key, const char *value) {
    if (yd_string_is(key, "far_rendering")) {
        grant->rendering = is_true(value);
    } else if (yd_string_is(key, "far_summaries")) {
        grant->summaries = is_true(value);
    } else if (yd_string_is(key, "far_fine")) {
        grant->fine = strcmp(value, "1") == 0;
    } else if (yd_string_is(key, "far_rendering_distance")) {
        grant->rendering_nodes = range_of(value);
    } else if (yd_string_is(key, "far_provider_distance")) {
        grant->provider_nodes = range_of(value);
        grant->has_provider_nodes = true;
    } else if (yd_string_is(key, "surface_tiles")) {
        bool known = strcmp(value, "1") == 0 || strcmp(value, "2") == 0;
        grant->surface_version = known ? value[0] - '0' : 0;
    } else if (yd_string_is(key, "surface_revision")) {
        set_revision(grant, value);
    }
}

static void merge_line(yd_goanna_grant *grant, yd_string line) {
    while (line.length > 0 && strchr(" \r", line.text[line.length - 1])) {
        line.length--;
    }
    yd_reader rest = yd_reader_of(line);
    yd_string key = yd_read_until(&rest, '=');
    if (key.length < line.length) {
        char *value = yd_string_copy(yd_read_text(&rest, rest.left));
        set(grant, key, value);
        free(value);
    }
}

/* A grant has no verb, so its first word has a value. It may also be empty. */
static bool is_grant(yd_string message) {
    yd_reader rest = yd_reader_of(message);
    yd_string first = yd_read_until(&rest, ' ');
    return message.length == 0 || memchr(first.text, '=', first.length);
}

bool yd_goanna_grant_merge(yd_goanna_grant *grant, yd_string message) {
    if (!is_grant(message)) {
        return false;
    }
    if (!grant->given) {
        *grant = (yd_goanna_grant){.given = true, .rendering_nodes = USUAL_RANGE_NODES};
    }
    for (yd_reader rest = yd_reader_of(message); yd_reader_has_more(&rest);) {
        merge_line(grant, yd_read_until(&rest, '\n'));
    }
    if (!grant->has_provider_nodes) {
        grant->provider_nodes = grant->rendering_nodes;
    }
    return true;
}
