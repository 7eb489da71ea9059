/* What a caller puts into a world: definitions and blocks. */
#include "library/parts.h"
#include "luanti/mapblock.h"
#include "sources/guess.h"

static_assert(+YONDER_BLOCK_NODES == YD_BLOCK_NODES && +YONDER_BLOCK_REACH == YD_BLOCK_REACH);
static_assert(YONDER_EMPTY - 1 == YD_EMPTY && YONDER_SOLID - 1 == YD_SOLID, "in the same order");

/* Each of these gives what is wrong, or null. */

static const char *fault_of_world(const yonder_world *world) {
    if (!world) {
        return "the world is null";
    }
    return world->heap ? nullptr : "the world was opened from disk, and can only be read";
}

static yd_block_position position_of(yonder_block_position position) {
    return (yd_block_position){{position.x, position.y, position.z}};
}

static const char *fault_of_place(const yonder_world *world, yonder_block_position position) {
    return yd_block_is_in_world(position_of(position))
               ? fault_of_world(world)
               : "a block's coordinates must be from -2048 to 2047";
}

static const char *fault_of_node(const yonder_node_desc *desc) {
    if (!desc || !desc->name || !desc->name[0] || strlen(desc->name) > YD_MAX_NAME_BYTES) {
        return "a name must have from 1 to 255 bytes";
    }
    if ((unsigned)desc->node_class > YONDER_SOLID) {
        return "node_class is not a yonder_class";
    }
    if (desc->translucent && desc->glows) {
        return "a node cannot be both translucent and glowing";
    }
    return desc->colour > 0xFFFFFF ? "a colour must be 0xRRGGBB" : nullptr;
}

static yd_name_facts facts_from(uint16_t id, const yonder_node_desc *desc) {
    yd_finish opaque = desc->glows ? YD_GLOWING : YD_MATT;
    yd_class kind = desc->node_class == YONDER_GUESSED ? yd_guess_class(yd_string_of(desc->name))
                                                       : (yd_class)(desc->node_class - 1);
    return (yd_name_facts){
        .defined = true,
        .has_look = desc->colour != 0,
        .keeps_param2 = desc->keeps_param2,
        .node_class = (uint8_t)kind,
        .id = id,
        .look = {{(uint8_t)(desc->colour >> 16), (uint8_t)(desc->colour >> 8),
                  (uint8_t)desc->colour},
                 (uint8_t)(desc->translucent ? YD_WATER : opaque)},
    };
}

bool yonder_world_define(yonder_world *world, uint16_t id, const yonder_node_desc *desc,
                         yonder_error *error) {
    const char *fault = fault_of_world(world);
    fault = fault ? fault : fault_of_node(desc);
    if (fault) {
        return yd_refuse(error, "%s", fault);
    }
    if (world->names_by_id[id]) {
        return yd_refuse(error, "id %d is defined already, as \"%s\"", id,
                         yd_names_text(world->names, world->names_by_id[id]).text);
    }
    int known = yd_names_count(world->names);
    uint16_t name = yd_names_intern(world->names, yd_string_of(desc->name));
    if (name == 0) {
        return yd_refuse(error, "the world has %d names, and can have no more", known);
    }
    if (name <= known) {
        return yd_refuse(error, "\"%s\" is defined already, or is in a block that was committed",
                         desc->name);
    }
    world->facts[name] = facts_from(id, desc);
    world->names_by_id[id] = name;
    return true;
}

bool yonder_world_put_nodes(yonder_world *world, yonder_block_position position,
                            const yonder_nodes *nodes, yonder_error *error) {
    const char *fault = fault_of_place(world, position);
    if (fault || !nodes || !nodes->ids) {
        return yd_refuse(error, "%s", fault ? fault : "there are no ids");
    }
    yd_node named[YD_BLOCK_NODES];
    for (int i = 0; i < YD_BLOCK_NODES; i++) {
        named[i] = (yd_node){world->names_by_id[nodes->ids[i]],
                             nodes->light ? nodes->light[i] : (uint8_t)YD_SUNLIGHT,
                             nodes->param2 ? nodes->param2[i] : 0};
        if (named[i].id == 0) {
            return yd_refuse(error, "node %d has id %d, which is not defined", i, nodes->ids[i]);
        }
    }
    yd_block_heap_put_nodes(world->heap, position_of(position), named);
    return true;
}

bool yonder_world_put_mapblock(yonder_world *world, yonder_block_position position,
                               const void *data, size_t size, yonder_error *error) {
    const char *fault = fault_of_place(world, position);
    if (fault || !data || size == 0 || size > YD_BLOCK_MAX_BYTES) {
        return yd_refuse(error, "%s", fault ? fault : "a mapblock must have from 1 byte to 64 MiB");
    }
    yd_block_heap_put(world->heap, position_of(position), (yd_string){data, size});
    return true;
}

bool yonder_world_remove_block(yonder_world *world, yonder_block_position position,
                               yonder_error *error) {
    const char *fault = fault_of_place(world, position);
    if (fault) {
        return yd_refuse(error, "%s", fault);
    }
    yd_block_heap_put(world->heap, position_of(position), (yd_string){});
    return true;
}
