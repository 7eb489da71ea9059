#include "commands/picks.h"

#include "base/files.h"
#include "base/writer.h"
#include "luanti/conf.h"
#include "luanti/install.h"
#include "sources/source.h"
#include "store/shelf.h"

#include <inttypes.h>
#include <jansson.h>
#include <time.h>

enum { NAME_CHARACTERS = 80, DETAIL_CHARACTERS = 160, MAX_FILE_MIB = 4, MAX_FAVOURITES = 1000 };

/* Text */

/* Of the character that starts here, or 0 if it is not well formed. */
static size_t decode(const unsigned char *text, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = 1U + (text[0] >= 0x80) + (text[0] >= 0xE0) + (text[0] >= 0xF0);
    *code = length == 1 ? text[0] : text[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | (text[i] & 0x3FU);
    }
    bool starts = text[0] < 0x80 || (text[0] >= 0xC0 && text[0] < 0xF8);
    bool is_surrogate = *code >= 0xD800 && *code < 0xE000;
    return starts && *code >= least[length] && *code <= 0x10FFFF && !is_surrogate ? length : 0;
}

static bool controls_layout(uint32_t code) {
    return code < ' ' || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

char *yd_displayable(const char *text, int most_characters) {
    yd_bytes line = {};
    for (int count = 0; *text && count < most_characters; count++) {
        uint32_t code = 0;
        size_t length = decode((const unsigned char *)text, &code);
        bool is_plain = length > 0 && !controls_layout(code);
        yd_write_text(&line, is_plain ? (yd_string){text, length} : yd_string_of("\uFFFD"));
        text += length > 0 ? length : 1;
    }
    yd_write_text(&line, yd_string_of(*text ? "…" : ""));
    char *result = yd_string_copy(yd_string_of_bytes(&line));
    free(line.items);
    return result;
}

char *yd_pick_age(const yd_pick *pick) {
    static const struct {
        const char *name;
        int64_t seconds;
    } units[] = {{"year", 31'557'600},
                 {"month", 2'629'800},
                 {"day", 86'400},
                 {"hour", 3600},
                 {"minute", 60}};
    for (size_t i = 0; pick->time > 0 && i < YD_COUNT(units); i++) {
        int64_t count = (time(nullptr) - pick->time) / units[i].seconds;
        if (count > 0) {
            return yd_format("%" PRId64 " %s%s ago", count, units[i].name, count > 1 ? "s" : "");
        }
    }
    return yd_format("%s", pick->time > 0 ? "just now" : "");
}

bool yd_pick_matches(const yd_pick *pick, const char *text) {
    return strcasestr(pick->name, text) || strcasestr(pick->detail, text);
}

/* Takes the detail. */
static void set_text(yd_pick *pick, const char *name, char *detail) {
    free(pick->name);
    free(pick->detail);
    pick->name = yd_displayable(name, NAME_CHARACTERS);
    pick->detail = yd_displayable(detail, DETAIL_CHARACTERS);
    free(detail);
}

/* Takes the source and the detail. */
static void add(yd_picks *picks, yd_pick_kind kind, char *source, const char *name, char *detail) {
    yd_pick pick = {.kind = kind};
    pick.source = source;
    set_text(&pick, name, detail);
    YD_PUSH(*picks, pick);
}

/* Files */

/* 0 unless it is a plain file of a sensible size: to open a pipe would be to wait for ever. */
static int64_t time_of(const char *folder, const char *name, int limit_mib) {
    char *path = yd_format("%s/%s", folder, name);
    struct stat status;
    bool found = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                 (limit_mib == 0 || (size_t)status.st_size <= (size_t)limit_mib * YD_MIB);
    free(path);
    if (!found) {
        return 0;
    }
    return status.st_mtime > 0 ? status.st_mtime : 1;
}

static yd_conf load_conf(const char *folder, const char *name) {
    yd_conf conf = {};
    yd_error ignored;
    if (time_of(folder, name, MAX_FILE_MIB)) {
        (void)yd_conf_load(folder, name, &conf, &ignored);
    }
    return conf;
}

static const char *home_folder(void) {
    const char *home = getenv("HOME");
    return home ? home : "";
}

/* Worlds */

static bool add_world(yd_picks *picks, const char *folder) {
    static const char *const signs[] = {"env_meta.txt", "map.sqlite", "map_meta.txt", "world.mt"};
    int64_t time = 0;
    for (size_t i = 0; time == 0 && i < YD_COUNT(signs); i++) {
        time = time_of(folder, signs[i], 0);
    }
    if (time == 0) {
        return false;
    }
    size_t home = strlen(home_folder());
    bool is_at_home = home > 1 && strncmp(folder, home_folder(), home) == 0 && folder[home] == '/';
    yd_conf conf = load_conf(folder, "world.mt");
    const char *name = yd_conf_get(&conf, "world_name", "");
    add(picks, YD_PICK_WORLD, yd_format("%s", folder), name[0] ? name : basename(folder),
        yd_format("World  ·  %.40s  ·  %s%s", yd_conf_get(&conf, "gameid", "minetest"),
                  is_at_home ? "~" : "", folder + (is_at_home ? home : 0)));
    picks->items[picks->count - 1].time = time;
    yd_conf_destroy(&conf);
    return true;
}

static void add_worlds(yd_picks *picks) {
    yd_paths folders = yd_content_folders("worlds", nullptr);
    for (size_t i = 0; i < folders.count; i++) {
        yd_paths worlds = yd_list_folder(folders.items[i]);
        for (size_t k = 0; k < worlds.count; k++) {
            add_world(picks, worlds.items[k]);
        }
        yd_paths_destroy(&worlds);
    }
    yd_paths_destroy(&folders);
}

/* Servers */

static bool parse_server(const char *text, yd_address *address) {
    char *whole = yd_format("%s%s", yd_is_address(text) ? "" : "luanti://", text);
    yd_error ignored;
    bool ok = yd_address_parse(whole, address, &ignored);
    free(whole);
    return ok;
}

static void name_server(yd_pick *pick, const char *name) {
    const yd_address *address = &pick->address;
    set_text(pick, name && name[0] ? name : address->host,
             yd_format("Server  ·  %s%s%s", address->player, address->player[0] ? "@" : "",
                       address->server));
}

static yd_pick *add_server(yd_picks *picks, const yd_address *address) {
    YD_PUSH(*picks, (yd_pick){.kind = YD_PICK_SERVER, .address = *address});
    yd_pick *pick = &picks->items[picks->count - 1];
    name_server(pick, nullptr);
    return pick;
}

typedef struct shelf_search {
    yd_picks *picks;
    const char *store;
} shelf_search;

/* The visits of `play` and of recordings have no address. */
static void add_visit(void *context, const yd_visit *visit) {
    const shelf_search *search = context;
    char *text = yd_format("%s@%s", visit->player, visit->server);
    yd_address address;
    bool ok = parse_server(text, &address) && strcmp(address.server, visit->server) == 0;
    free(text);
    if (!ok) {
        return;
    }
    yd_pick *pick = nullptr;
    for (size_t i = 0; i < search->picks->count; i++) {
        const yd_address *other = &search->picks->items[i].address;
        if (!strcmp(other->server, address.server) && !strcmp(other->player, address.player)) {
            pick = &search->picks->items[i];
        }
    }
    pick = pick ? pick : add_server(search->picks, &address);
    if (visit->time >= pick->time) {
        pick->time = visit->time;
        free(pick->source);
        pick->source = yd_format("store:%s", search->store);
    }
}

static void add_visited(yd_picks *picks) {
    yd_paths names = {};
    yd_error ignored;
    (void)yd_shelf_list(&names, &ignored);
    for (size_t i = 0; i < names.count; i++) {
        char *folder = yd_shelf_find(names.items[i], &ignored);
        yd_store *store = folder ? yd_store_open(folder, &ignored) : nullptr;
        if (store) {
            (void)yd_store_read_visits(store, add_visit, &(shelf_search){picks, names.items[i]},
                                       &ignored);
        }
        yd_store_close(store);
        free(folder);
    }
    yd_paths_destroy(&names);
}

static bool parse_favourite(const json_t *entry, const char *player, yd_address *address) {
    const char *host = json_string_value(json_object_get(entry, "address"));
    if (!host || strchr(host, '@')) {
        return false;
    }
    bool is_ipv6 = strchr(host, ':') != nullptr;
    char *text = yd_format("%s@%s%s%s:%.0f", player, is_ipv6 ? "[" : "", host, is_ipv6 ? "]" : "",
                           json_number_value(json_object_get(entry, "port")));
    bool ok = parse_server(text, address) || parse_server(strrchr(text, '@') + 1, address);
    free(text);
    return ok;
}

/* One that has been visited only lends its name. */
static void add_favourite(yd_picks *picks, const yd_address *address, const char *name,
                          int64_t time) {
    bool is_known = false;
    for (size_t i = 0; i < picks->count; i++) {
        if (strcmp(picks->items[i].address.server, address->server) == 0) {
            name_server(&picks->items[i], name);
            is_known = true;
        }
    }
    if (!is_known) {
        yd_pick *pick = add_server(picks, address);
        name_server(pick, name);
        pick->time = time;
    }
}

/* Luanti puts a server first when it joins it, and keeps no times: the file's stands for all. */
static void add_favourites(yd_picks *picks, const char *client_folder) {
    char *home = yd_parent_folder(client_folder);
    yd_conf conf = load_conf(home, "minetest.conf");
    char *name = yd_format("client/serverlist/%s",
                           yd_conf_get(&conf, "serverlist_file", "favoriteservers.json"));
    char *path = yd_format("%s/%s", home, name);
    int64_t time = time_of(home, name, MAX_FILE_MIB);
    json_t *list = time ? json_load_file(path, 0, nullptr) : nullptr;
    for (size_t i = 0; i < json_array_size(list) && i < MAX_FAVOURITES; i++) {
        const json_t *entry = json_array_get(list, i);
        yd_address address;
        if (parse_favourite(entry, yd_conf_get(&conf, "name", ""), &address)) {
            add_favourite(picks, &address, json_string_value(json_object_get(entry, "name")),
                          time - (int64_t)i);
        }
    }
    json_decref(list);
    free(path);
    free(name);
    yd_conf_destroy(&conf);
    free(home);
}

/* Lists */

static int by_time(const void *first, const void *second) {
    const yd_pick *a = first;
    const yd_pick *b = second;
    if (a->time != b->time) {
        return a->time < b->time ? 1 : -1;
    }
    int by_name = strcmp(a->name, b->name);
    return by_name ? by_name : strcmp(a->detail, b->detail);
}

yd_picks yd_picks_find(void) {
    yd_picks picks = {};
    add(&picks, YD_PICK_DEMO, nullptr, "The built-in landscape",
        yd_format("Demo  ·  forests, mountains and a pair of gates"));
    add_visited(&picks);
    yd_paths clients = yd_content_folders("client", nullptr);
    for (size_t i = 0; i < clients.count; i++) {
        add_favourites(&picks, clients.items[i]);
    }
    yd_paths_destroy(&clients);
    add_worlds(&picks);
    qsort(picks.items + 1, picks.count - 1, sizeof *picks.items, by_time);
    return picks;
}

static void add_path(yd_picks *picks, const char *text) {
    bool is_at_home = strncmp(text, "~/", 2) == 0;
    char *path = yd_format("%s%s", is_at_home ? home_folder() : "", text + is_at_home);
    char *real = realpath(path, nullptr);
    if (real && !add_world(picks, real)) {
        add(picks, YD_PICK_SOURCE, yd_format("%s", real), basename(real),
            yd_format("%s  ·  %s", yd_path_is_folder(real) ? "Folder" : "File", real));
    }
    free(real);
    free(path);
}

yd_picks yd_picks_typed(const char *text) {
    yd_picks picks = {};
    const char *number = yd_seed_in_path(text) ? yd_seed_in_path(text) : text;
    uint64_t seed = 0;
    yd_address address;
    add_path(&picks, text);
    if (yd_parse_seed(number, &seed)) {
        char *source = yd_format("seed:%s", number);
        add(&picks, YD_PICK_SOURCE, source, source,
            yd_format("Seed  ·  the world that Luanti would make of it"));
    } else if ((strpbrk(text, ".:@") || strcmp(text, "localhost") == 0) &&
               parse_server(text, &address)) {
        add_server(&picks, &address);
    }
    return picks;
}

void yd_picks_destroy(yd_picks *picks) {
    for (size_t i = 0; i < picks->count; i++) {
        free(picks->items[i].name);
        free(picks->items[i].detail);
        free(picks->items[i].source);
    }
    free(picks->items);
    *picks = (yd_picks){};
}
