/* recipe_fields.h: takes the values of a recipe's JSON. Like a yd_reader, it checks each, gives
 * something harmless in place of a bad one, and remembers the first failure. */
#ifndef YD_RECIPE_FIELDS_H
#define YD_RECIPE_FIELDS_H

#include "predict/recipe.h"

#include <jansson.h>

typedef struct yd_fields {
    json_t *ids;     /* of nodes, by their names */
    const char *bad; /* the name of the first bad field, or null */
} yd_fields;

/* Returns `holds`. */
bool yd_field_check(yd_fields *fields, const char *key, bool holds);

/* Each takes the member `key` of `object`. A list may be null, as the engine writes an empty one.
 */
int yd_field_integer(yd_fields *fields, const json_t *object, const char *key, int low, int high);
int yd_field_short(yd_fields *fields, const json_t *object, const char *key);
float yd_field_float(yd_fields *fields, const json_t *object, const char *key);
char *yd_field_text(yd_fields *fields, const json_t *object, const char *key); /* to be freed */
json_t *yd_field_list(yd_fields *fields, const json_t *object, const char *key, size_t most);
yd_node_id yd_field_node(yd_fields *fields, const json_t *object, const char *key);
yd_node_ids yd_field_nodes(yd_fields *fields, const json_t *object, const char *key);
yd_noise yd_field_noise(yd_fields *fields, const json_t *object, const char *key);
void yd_field_triple(yd_fields *fields, const json_t *object, const char *key, int low, int high,
                     int triple[3]);

/* The same for an item of the list that is called `key`. */
int yd_item_integer(yd_fields *fields, const json_t *item, const char *key, int low, int high);

/* Sets bit n if the object's "flags" has the nth of these names, which end with a null. */
unsigned yd_field_flags(const json_t *object, const char *const *names);

#endif
