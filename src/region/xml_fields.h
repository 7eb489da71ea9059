/* xml_fields.h: XML whose elements hold either other elements or a short text. */
#ifndef YD_XML_FIELDS_H
#define YD_XML_FIELDS_H

#include "base/error.h"
#include "base/reader.h"

/* Told of each attribute, and of each element when it ends. The text has no space around it. */
typedef bool yd_field_visitor(void *context, const char *name, const char *text, yd_error *error);

/* The encoding is told from the bytes, whatever the file declares. */
[[nodiscard]] bool yd_xml_visit_fields(yd_string xml, const char *root, yd_field_visitor *visit,
                                       void *context, yd_error *error);

#endif
