/* A world's lifetime, its commits, and its materials. */
#include "library/parts.h"
#include "sources/guess.h"

constexpr size_t SECTION_BUDGET_BYTES = 10 * YD_MIB; /* as the program has */

/* Names */

/* The name has its id already. */
static yd_name_facts *facts_of(const yonder_world *world, yd_string name) {
    return &world->facts[yd_names_intern(world->names, name)];
}

static yd_class class_of(const void *world, yd_string name) {
    const yd_name_facts *facts = facts_of(world, name);
    return facts->defined ? (yd_class)facts->node_class : yd_guess_class(name);
}

/* The skins ask under their lock. */
static yd_look look_of(const void *context, yd_string name) {
    const yonder_world *world = context;
    yd_name_facts *facts = facts_of(world, name);
    if (!facts->has_look) {
        facts->look = world->source ? yd_source_look(world->source, name) : yd_guess_look(name);
        facts->has_look = true;
    }
    return facts->look;
}

static yd_material label_of(const void *context, yd_material material) {
    const yonder_world *world = context;
    uint16_t name = yd_material_name(material);
    return world->facts[name].keeps_param2 ? material : yd_material_of(name, 0);
}

/* A material's number is that of its row of paints. */
bool yonder_world_material(const yonder_world *world, unsigned number, yonder_material *material) {
    if (!world || !material || number >= (unsigned)yd_skins_row_count(world->skins)) {
        return false;
    }
    yd_material label = (yd_material)yd_skins_row(world->skins, (int)number)->label;
    uint16_t name = yd_material_name(label);
    const yd_name_facts *facts = &world->facts[name];
    const uint8_t *rgb = facts->look.rgb;
    *material = (yonder_material){
        .name = name ? yd_names_text(world->names, name).text : "",
        .id = facts->defined ? facts->id : -1,
        .param2 = yd_material_param2(label),
        .colour = (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]),
        .translucent = facts->look.finish == YD_WATER,
        .glows = facts->look.finish == YD_GLOWING,
    };
    return true;
}

/* Lifetime */

static yonder_world *begin_world(yd_names *names, int threads) {
    yonder_world *world = YD_NEW(yonder_world, 1);
    world->names = names;
    world->threads = yd_thread_count(threads);
    world->facts = YD_NEW(yd_name_facts, YD_MAX_NAMES + 1);
    world->facts[0].look = (yd_look){{YD_GLOOM.r, YD_GLOOM.g, YD_GLOOM.b}, YD_EVEN};
    world->skins = yd_skins_create(&(yd_skins_desc){
        .names = names, .look_of = look_of, .context = world, .label_of = label_of});
    pthread_mutex_init(&world->mutex, nullptr);
    return world;
}

static void free_world(yonder_world *world) {
    yd_skins_destroy(world->skins);
    if (world->source) {
        yd_source_close(world->source);
    } else {
        yd_terrain_destroy(world->terrain);
        yd_block_heap_destroy(world->heap);
        yd_names_destroy(world->names);
    }
    pthread_mutex_destroy(&world->mutex);
    free(world->inboxes.items);
    free(world->facts);
    free(world);
}

yonder_world *yonder_world_create(const yonder_world_desc *desc, yonder_error *error) {
    yonder_world_desc chosen = desc ? *desc : (yonder_world_desc){};
    if (!yd_check_thread_count(chosen.threads, __func__, error)) {
        return nullptr;
    }
    yd_error cause = {};
    yonder_world *world = begin_world(yd_names_create(), chosen.threads);
    world->unlit = chosen.unlit;
    world->heap = yd_block_heap_create(
        &(yd_converter_desc){.names = world->names, .class_of = class_of, .context = world},
        &cause);
    if (!world->heap) {
        free_world(world);
        yd_pass_on(&cause, error);
        return nullptr;
    }
    world->terrain =
        yd_terrain_create(&(yd_terrain_desc){.names = world->names,
                                             .layers = {yd_block_heap_layer(world->heap)},
                                             .budget_bytes = SECTION_BUDGET_BYTES});
    return world;
}

static yonder_world *open_world(const yonder_open_desc *desc, yd_error *error) {
    yd_source_desc wanted = {.path = desc->path,
                             .cache_folder = desc->cache_folder,
                             .budget_bytes = SECTION_BUDGET_BYTES};
    yd_source *source = yd_source_open_plain_world(&wanted, error);
    unsigned holds = 0;
    yd_pyramid_desc work = {.threads = yd_thread_count(desc->threads)};
    if (!source || !yd_source_refresh(source, &work, error) ||
        !yd_terrain_holds(yd_source_terrain(source), &holds, error)) {
        yd_source_close(source);
        return nullptr;
    }
    yonder_world *world = begin_world(yd_source_names(source), desc->threads);
    world->source = source;
    world->terrain = yd_source_terrain(source); /* which only the first refresh can replace */
    world->unlit = holds & YD_HOLDS_MATTER && !(holds & YD_HOLDS_SUNLIGHT);
    return world;
}

yonder_world *yonder_world_open(const yonder_open_desc *desc, yonder_error *error) {
    if (!desc || !desc->path) {
        yd_tell_misuse(error, __func__, "there is no path");
        return nullptr;
    }
    if (!yd_check_thread_count(desc->threads, __func__, error)) {
        return nullptr;
    }
    yd_error cause = {};
    yonder_world *world = open_world(desc, &cause);
    if (!world && cause.cache_damaged) {
        world = open_world(desc, &cause);
    }
    if (!world) {
        yd_pass_on(&cause, error);
    }
    return world;
}

/* Unlocks the world, and frees it if nobody has it now. */
static void let_go(yonder_world *world) {
    bool is_unused = world->abandoned && world->inboxes.count == 0;
    pthread_mutex_unlock(&world->mutex);
    if (is_unused) {
        free_world(world);
    }
}

void yonder_world_destroy(yonder_world *world) {
    if (world) {
        pthread_mutex_lock(&world->mutex);
        world->abandoned = true;
        let_go(world);
    }
}

void yd_world_join(yonder_world *world, yd_changes *inbox) {
    pthread_mutex_lock(&world->mutex);
    YD_PUSH(world->inboxes, inbox);
    pthread_mutex_unlock(&world->mutex);
}

void yd_world_leave(yonder_world *world, yd_changes *inbox) {
    pthread_mutex_lock(&world->mutex);
    size_t i = 0;
    while (world->inboxes.items[i] != inbox) {
        i++;
    }
    YD_REMOVE(world->inboxes, i);
    let_go(world);
}

/* Commits */

/* A view that is not being updated must not gather keys for ever. */
static void post(const yd_changes *changes, yd_changes *inbox) {
    enum { MAX_KEYS = 1 << 16 };
    inbox->unlisted |= changes->unlisted || inbox->keys.count + changes->keys.count > MAX_KEYS;
    for (size_t i = 0; !inbox->unlisted && i < changes->keys.count; i++) {
        YD_PUSH(inbox->keys, changes->keys.items[i]);
    }
}

bool yonder_world_commit(yonder_world *world, yonder_error *error) {
    if (!world) {
        return yd_refuse(error, "the world is null");
    }
    yd_error cause = {};
    yd_changes changes = {};
    yd_pyramid_desc work = {.threads = world->threads, .changes = &changes};
    bool ok = world->source ? yd_source_refresh(world->source, &work, &cause)
                            : yd_block_heap_update(world->heap, &work, &cause);
    yd_terrain_forget(world->terrain, &changes); /* even a failure may have changed some */
    pthread_mutex_lock(&world->mutex);
    for (size_t i = 0; i < world->inboxes.count; i++) {
        post(&changes, world->inboxes.items[i]);
    }
    pthread_mutex_unlock(&world->mutex);
    free(changes.keys.items);
    return ok || yd_pass_on(&cause, error);
}

yonder_world_counts yonder_world_count(const yonder_world *world) {
    if (!world) {
        return (yonder_world_counts){};
    }
    yd_block_counts counts =
        world->source ? yd_source_block_counts(world->source) : yd_block_heap_counts(world->heap);
    return (yonder_world_counts){counts.read, counts.damaged};
}
