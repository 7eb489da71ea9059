#include "region/xml_fields.h"

#include "base/memory.h"

#include <ctype.h>
#include <expat.h>
#include <strings.h>

enum { DEEPEST = 32 };

typedef struct walk {
    XML_Parser parser;
    const char *root;
    yd_field_visitor *visit;
    void *context;
    yd_error *error;
    bool has_failed;
    int depth;
    yd_bytes text;
} walk;

static void stop_unless(walk *state, bool ok) {
    if (!ok) {
        state->has_failed = true;
        XML_StopParser(state->parser, XML_FALSE);
    }
}

static void tell(walk *state, const char *name, const char *text) {
    /* Expat may have a few more calls to make after it is stopped. */
    stop_unless(state, state->has_failed || state->visit(state->context, name, text, state->error));
}

static void begin_element(void *context, const char *name, const char **attributes) {
    walk *state = context;
    state->text.count = 0;
    if (state->depth == 0 && strcasecmp(name, state->root) != 0) {
        stop_unless(state, yd_fail(state->error, "it holds <%.40s>, not <%s>", name, state->root));
    }
    if (++state->depth > DEEPEST) {
        stop_unless(state, yd_fail(state->error, "its elements are more than %d deep", DEEPEST));
    }
    for (; attributes[0]; attributes += 2) {
        tell(state, attributes[0], attributes[1]);
    }
}

static void take_text(void *context, const char *text, int length) {
    walk *state = context;
    yd_bytes_append(&state->text, text, (size_t)length);
}

static void end_element(void *context, const char *name) {
    walk *state = context;
    while (state->text.count > 0 && isspace(state->text.items[state->text.count - 1])) {
        state->text.count--;
    }
    YD_PUSH(state->text, '\0');
    const char *text = (const char *)state->text.items;
    tell(state, name, text + strspn(text, " \t\r\n"));
    state->text.count = 0;
    state->depth--;
}

/* Entities are the one way for XML to grow, or to name another file. */
static void refuse_doctype(void *context, const char *, const char *, const char *, int) {
    walk *state = context;
    stop_unless(state, yd_fail(state->error, "it has a DOCTYPE, which no region needs"));
}

/* OpenSimulator declares UTF-16 and writes UTF-8. An editor may then make the declaration true. */
static const char *encoding_of(yd_string xml) {
    return xml.length >= 4 && memchr(xml.text, '\0', 4) ? "UTF-16" : "UTF-8";
}

bool yd_xml_visit_fields(yd_string xml, const char *root, yd_field_visitor *visit, void *context,
                         yd_error *error) {
    while (xml.length > 0 && isspace((unsigned char)xml.text[0])) {
        xml = (yd_string){xml.text + 1, xml.length - 1};
    }
    XML_Parser parser = yd_must(XML_ParserCreate(encoding_of(xml)));
    walk state = {parser, root, visit, context, .error = error};
    XML_SetUserData(parser, &state);
    XML_SetElementHandler(parser, begin_element, end_element);
    XML_SetCharacterDataHandler(parser, take_text);
    XML_SetStartDoctypeDeclHandler(parser, refuse_doctype);
    bool ok = XML_Parse(parser, xml.text, (int)xml.length, XML_TRUE) == XML_STATUS_OK;
    if (!ok && !state.has_failed) {
        yd_error_set(error, "its XML is damaged at line %lu: %s", XML_GetCurrentLineNumber(parser),
                     XML_ErrorString(XML_GetErrorCode(parser)));
    }
    XML_ParserFree(parser);
    free(state.text.items);
    return ok && !state.has_failed;
}
