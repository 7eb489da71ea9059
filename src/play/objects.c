/*     list    u16 count of ids that have gone; u16 count of (u16 id, u8 kind, long string)
 *             where the string is u8 version, string name, u8 is a player, u16 id, position,
 *             rotation, u16 health, u8 count of long strings of news
 *     news    any number of (u16 id, string), where the string is a u8 subject and its fields */
#include "play/objects.h"

#include "base/numbers.h"
#include "gate/simple.h"
#include "luanti/groups.h"
#include "luanti/markup.h"
#include "play/light.h"

enum { X, Y, Z };
enum { LABEL_NODES = 24 };
enum { OF_PROPERTIES = 0, OF_POSITION = 1, OF_ARMOUR = 5, OF_ATTACHMENT = 8, OF_PHYSICS = 9 };

constexpr double CATCH_UP_PER_SECOND = 15;
constexpr double LARGEST_OUTLINE_NODES = 64;

yd_object *yd_objects_find(const yd_objects *objects, uint16_t id) {
    return id ? yd_table_get(&objects->by_id, id) : nullptr;
}

static void destroy_object(yd_object *object) {
    free(object->name);
    free(object->tag);
    free(object->look);
    free(object);
}

void yd_objects_destroy(yd_objects *objects) {
    for (size_t i = 0; i < objects->all.count; i++) {
        destroy_object(objects->all.items[i]);
    }
    free(objects->all.items);
    free(objects->obstacles.items);
    yd_table_clear(&objects->by_id);
}

/* News */

static void set_label(char **label, yd_string text) {
    free(*label);
    text.length = text.length < YD_MAX_LABEL_BYTES ? text.length : YD_MAX_LABEL_BYTES;
    *label = yd_plain_text(text);
}

/* Unlike positions, these are in nodes. */
static yd_cuboid read_box(yd_reader *fields, double reach) {
    yd_cuboid box;
    for (int i = 0; i < 6; i++) {
        (i < 3 ? box.low : box.high)[i % 3] = yd_read_f32(fields);
    }
    return yd_cuboid_mended(box, reach);
}

/* An item without its count, or a file without its ending. */
static yd_string look_of(yd_string item, yd_string model, yd_string texture) {
    yd_reader stack = yd_reader_of(item);
    yd_reader file = yd_reader_of(model.length ? model : texture);
    return item.length ? yd_read_until(&stack, ' ') : yd_read_until(&file, '.');
}

/* In the order of ObjectProperties::serialize, in Luanti's src/object_properties.cpp. */
static void read_properties(yd_object *object, yd_reader *fields) {
    yd_read_bytes(fields, 1 + 2); /* version, greatest health */
    object->physical = yd_read_u8(fields);
    yd_read_f32(fields);
    object->mover.box = read_box(fields, YD_MAX_BODY_REACH_NODES);
    object->outline = read_box(fields, LARGEST_OUTLINE_NODES);
    object->pointable = yd_read_u8(fields) == YD_POINTABLE;
    yd_read_string(fields); /* how it is drawn */
    bool has_size = yd_read_f32(fields) != 0;
    yd_read_bytes(fields, 2 * sizeof(float));
    yd_string texture = yd_string_of("");
    for (int left = yd_read_u16(fields); left > 0; left--) {
        texture = yd_read_string(fields);
    }
    yd_read_bytes(fields, 4 + 4); /* its sprite */
    object->visible = yd_read_u8(fields) && has_size;
    yd_read_bytes(fields, 1 + 4); /* footsteps, spin */
    yd_string model = yd_read_string(fields);
    yd_read_bytes(fields, (size_t)4 * yd_read_u16(fields));
    object->obstructs = yd_read_u8(fields) && object->physical;
    object->mover.step_nodes = yd_within(yd_read_f32(fields) / 10.0, 0, YD_MAX_BODY_REACH_NODES);
    yd_read_bytes(fields, 1 + 4 + 1); /* facing its motion, culling */
    set_label(&object->tag, yd_read_string(fields));
    object->tag_hidden = yd_read_u32(fields) >> 24 == 0;
    yd_read_f32(fields);
    yd_read_string(fields); /* what is said when it is pointed at */
    set_label(&object->look, look_of(yd_read_string(fields), model, texture));
    yd_read_bytes(fields, 1 + 2); /* glow, breath */
    object->eye_nodes =
        yd_within(yd_read_f32(fields), -LARGEST_OUTLINE_NODES, LARGEST_OUTLINE_NODES);
}

/* Returns the yaw. */
static double read_rotation(yd_reader *fields) {
    yd_read_f32(fields);
    double yaw = yd_read_f32(fields);
    yd_read_f32(fields);
    return yaw;
}

static void read_position(yd_object *object, yd_reader *fields) {
    yd_read_tenths(fields, object->mover.position);
    yd_read_tenths(fields, object->mover.velocity);
    yd_read_tenths(fields, object->acceleration);
    object->yaw = read_rotation(fields);
    if (!yd_read_u8(fields)) { /* it was put there, and did not go there */
        memcpy(object->shown, object->mover.position, sizeof object->shown);
    }
}

static void read_armour(yd_object *object, yd_reader *fields) {
    yd_reader groups = yd_read_groups(fields);
    int added = yd_group_rating(groups, yd_string_of("fall_damage_add_percent"));
    object->immortal = yd_group_rating(groups, yd_string_of("immortal"));
    object->is_simple_gate = yd_group_rating(groups, yd_string_of(YD_SIMPLE_GATE_GROUP));
    object->fall_damage_factor = fmax(1 + added / 100.0, 0);
}

/* False if it is malformed. */
static bool read_news_of(yd_object *object, yd_string news, yd_rules *own_rules) {
    yd_reader fields = yd_reader_of(news);
    int subject = yd_read_u8(&fields);
    object->resting = false;
    if (subject == OF_PROPERTIES) {
        read_properties(object, &fields);
    } else if (subject == OF_POSITION) {
        read_position(object, &fields);
    } else if (subject == OF_ARMOUR) {
        read_armour(object, &fields);
    } else if (subject == OF_ATTACHMENT) {
        object->parent = yd_read_u16(&fields);
        yd_read_string(&fields); /* a bone */
        yd_read_tenths(&fields, object->offset);
    } else if (subject == OF_PHYSICS && own_rules) {
        yd_rules_read_factors(own_rules, &fields);
    }
    return !fields.failed;
}

void yd_objects_read_news(yd_objects *objects, yd_reader *fields, yd_rules *rules) {
    while (yd_reader_has_more(fields)) {
        yd_object *object = yd_objects_find(objects, yd_read_u16(fields));
        yd_string news = yd_read_string(fields);
        if (object && !read_news_of(object, news, object == objects->own ? rules : nullptr)) {
            fields->failed = true;
        }
    }
}

/* Comings and goings */

static void remove_objects(yd_objects *objects, yd_reader *fields) {
    for (int left = yd_read_u16(fields); left > 0 && !fields->failed; left--) {
        uint16_t id = yd_read_u16(fields);
        if (yd_objects_find(objects, id)) {
            yd_table_remove(&objects->by_id, id);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < objects->all.count; i++) {
        yd_object *object = objects->all.items[i];
        if (yd_objects_find(objects, object->id)) {
            objects->all.items[kept++] = object;
        } else {
            objects->own = object == objects->own ? nullptr : objects->own;
            destroy_object(object);
        }
    }
    objects->all.count = kept;
}

static bool add_object(yd_objects *objects, uint16_t id, yd_reader fields, yd_rules *rules) {
    yd_object *object = YD_NEW(yd_object, 1);
    *object = (yd_object){.id = id, .fall_damage_factor = 1};
    YD_PUSH(objects->all, object);
    yd_table_put(&objects->by_id, id, object);
    set_label(&object->tag, yd_string_of(""));
    set_label(&object->look, yd_string_of(""));
    yd_read_u8(&fields);
    set_label(&object->name, yd_read_string(&fields));
    object->is_player = yd_read_u8(&fields);
    yd_read_u16(&fields);
    yd_read_tenths(&fields, object->mover.position);
    memcpy(object->shown, object->mover.position, sizeof object->shown);
    object->yaw = read_rotation(&fields);
    yd_read_u16(&fields);
    bool has_own_name =
        objects->own_name ? strcmp(object->name, objects->own_name) == 0 : !objects->own;
    if (object->is_player && has_own_name) {
        objects->own = object;
    }
    bool ok = true;
    for (int left = yd_read_u8(&fields); ok && left > 0; left--) {
        ok = read_news_of(object, yd_read_long_string(&fields),
                          object == objects->own ? rules : nullptr);
    }
    return ok && !fields.failed;
}

void yd_objects_read_list(yd_objects *objects, yd_reader *fields, yd_rules *rules) {
    remove_objects(objects, fields);
    for (int left = yd_read_u16(fields); left > 0 && !fields->failed; left--) {
        uint16_t id = yd_read_u16(fields);
        yd_read_u8(fields);
        yd_reader content = yd_reader_of(yd_read_long_string(fields));
        if (id != 0 && !yd_objects_find(objects, id) && !add_object(objects, id, content, rules)) {
            fields->failed = true;
        }
    }
}

/* Motion */

static void ride(yd_object *object, const yd_object *parent) {
    yd_heading ahead = yd_heading_of(parent->yaw);
    const double *offset = object->offset;
    object->shown[X] = parent->shown[X] + offset[X] * ahead.z + offset[Z] * ahead.x;
    object->shown[Y] = parent->shown[Y] + offset[Y];
    object->shown[Z] = parent->shown[Z] - offset[X] * ahead.x + offset[Z] * ahead.z;
    for (int axis = 0; axis < 3; axis++) { /* or a ring of riders would run away */
        object->shown[axis] = yd_within(object->shown[axis], -YD_FARTHEST_NODES, YD_FARTHEST_NODES);
        object->mover.position[axis] = object->shown[axis];
    }
}

/* The server speaks up only when an entity does something other than this. */
static void coast(yd_objects *objects, yd_object *object, double seconds, yd_ground *ground) {
    yd_mover *mover = &object->mover;
    yd_move_desc move = {.seconds = seconds};
    memcpy(move.acceleration, object->acceleration, sizeof move.acceleration);
    if (!object->physical) {
        yd_move_freely(mover, &move);
    } else if (!object->resting) {
        yd_move(mover, &move, ground, &objects->obstacles);
        object->resting =
            mover->velocity[X] == 0 && mover->velocity[Y] == 0 && mover->velocity[Z] == 0;
    }
    double share = 1 - exp(-CATCH_UP_PER_SECOND * seconds);
    for (int axis = 0; axis < 3; axis++) {
        object->shown[axis] += share * (mover->position[axis] - object->shown[axis]);
    }
}

void yd_objects_step(yd_objects *objects, double seconds, const double own_feet[3],
                     yd_ground *ground) {
    for (size_t i = 0; i < objects->all.count; i++) {
        yd_object *object = objects->all.items[i];
        const yd_object *parent = yd_objects_find(objects, object->parent);
        if (parent) {
            ride(object, parent);
        } else if (object == objects->own) {
            memcpy(object->shown, own_feet, sizeof object->shown);
        } else {
            coast(objects, object, seconds, ground);
        }
    }
}

/* Looks */

static bool is_in_sight(const double eye[3], const double point[3], yd_ground *ground) {
    double way[3] = {point[X] - eye[X], point[Y] - eye[Y], point[Z] - eye[Z]};
    int steps = (int)(2 * yd_length(way));
    bool clear = steps <= 2 * LABEL_NODES;
    for (int step = 1; clear && step < steps; step++) {
        double share = (double)step / steps;
        double passed[3] = {eye[X] + share * way[X], eye[Y] + share * way[Y],
                            eye[Z] + share * way[Z]};
        clear = yd_ground_def(ground, yd_node_around(passed))->drawtype != YD_DRAW_NORMAL;
    }
    return clear;
}

void yd_objects_look(yd_objects *objects, const double eye[3], yd_ground *ground) {
    for (size_t i = 0; i < objects->all.count; i++) {
        yd_object *object = objects->all.items[i];
        yd_cuboid box = yd_cuboid_moved(object->outline, object->shown);
        double middle[3] = {object->shown[X], (box.low[Y] + box.high[Y]) / 2, object->shown[Z]};
        object->light = yd_light_at(ground, yd_node_around(middle));
        object->in_sight = is_in_sight(eye, middle, ground);
    }
}

const char *yd_object_label(const yd_object *object) {
    if (object->is_player || object->tag[0]) {
        const char *tag = object->tag[0] ? object->tag : object->name;
        return object->tag_hidden || !object->visible ? "" : tag;
    }
    if (!object->visible || !object->in_sight || object->is_simple_gate) {
        return "";
    }
    /* Older servers do not name their entities, and all dropped items have the same name. */
    return object->name[0] && object->name[0] != '_' ? object->name : object->look;
}

bool yd_object_is_own(const yd_objects *objects, const yd_object *object) {
    return objects->own && (object == objects->own || object->parent == objects->own->id);
}

void yd_objects_obstacles(const yd_objects *objects, yd_cuboids *obstacles) {
    for (size_t i = 0; i < objects->all.count; i++) {
        const yd_object *object = objects->all.items[i];
        if (object->obstructs && !yd_object_is_own(objects, object)) {
            YD_PUSH(*obstacles, yd_cuboid_moved(object->mover.box, object->shown));
        }
    }
}
