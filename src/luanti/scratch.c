#include "luanti/scratch.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/writer.h"

#include <errno.h>
#include <netinet/in.h>
#include <nettle/base16.h>
#include <sys/random.h>
#include <unistd.h>

constexpr double LONGEST_START_S = 120;

enum { LOOK_INTERVAL_US = 2000, QUOTED_LINES = 3, MAX_QUOTED_BYTES = 600 };

static const char world_settings[] = "gameid = scratch\n"
                                     "backend = dummy\n"
                                     "player_backend = dummy\n"
                                     "mod_storage_backend = dummy\n"
                                     "auth_backend = sqlite3\n";

/* Many are Luanti's defaults, and are here because a game can change those. */
static const char server_settings[] = "port = %d\n"
                                      "name = %s\n"
                                      "default_password = %s\n"
                                      "bind_address = 127.0.0.1\n"
                                      "ipv6_server = false\n"
                                      "prometheus_listener_address = 127.0.0.1:0\n"
                                      "server_announce = false\n"
                                      "serverlist_url =\n"
                                      "remote_media =\n"
                                      "secure.enable_security = true\n"
                                      "secure.trusted_mods =\n"
                                      "secure.http_mods =\n"
                                      "strict_protocol_version_checking = false\n"
                                      "protocol_version_min = 1\n"
                                      "deprecated_lua_api_handling = none\n"
                                      "enable_rollback_recording = false\n"
                                      "sqlite_synchronous = 0\n"
                                      "dedicated_server_step = 0.01\n"
                                      "max_packets_per_iteration = 65535\n";

/* Once the mods have defined their nodes, nothing of theirs is to run: no list of who may join, and
 * nothing that could fail later. */
static const char quieting_mod[] = "core.register_on_mods_loaded(function()\n"
                                   "    core.registered_on_prejoinplayers = {}\n"
                                   "    core.registered_on_authplayers = {}\n"
                                   "    core.registered_on_generateds = {}\n"
                                   "    core.registered_globalsteps = {}\n"
                                   "    core.registered_auth_handler = nil\n"
                                   "end)\n";

typedef struct plan {
    const yd_scratch_desc *desc;
    char *settings, *world, *program;
} plan;

/* The folder */

static bool write_text(const char *folder, const char *name, const char *text, yd_error *error) {
    char *path = yd_format("%s/%s", folder, name);
    bool ok =
        yd_make_folders(folder, error) && yd_write_bytes_to_file(path, text, strlen(text), error);
    free(path);
    return ok;
}

static bool link_part(const yd_scratch_desc *desc, const char *name, yd_error *error) {
    char *part = yd_format("%s/%s", desc->program->portable, name);
    char *link = yd_format("%s/%s", desc->folder, name);
    bool ok = symlink(part, link) == 0 ||
              yd_fail(error, "%s: cannot make this link: %s", link, strerror(errno));
    free(part);
    free(link);
    return ok;
}

/* A portable Luanti writes beside its program, whatever HOME says, so the program moves in too. */
static bool bring_program(const plan *work, yd_error *error) {
    const char *original = work->desc->program->path;
    char *folder = yd_format("%s/bin", work->desc->folder);
    bool ok = yd_make_folders(folder, error) &&
              yd_copy_file(original, work->program, 0700, error) &&
              link_part(work->desc, "builtin", error) && link_part(work->desc, "lib", error);
    free(folder);
    return ok;
}

static bool furnish(const void *context, yd_error *error) {
    const plan *work = context;
    const yd_scratch_desc *desc = work->desc;
    /* Luanti would not start with one that is cut short. */
    bool is_whole = desc->map_settings && strstr(desc->map_settings, "[end_of_params]");
    char *own_mod = yd_format("%s/worldmods/yonder_scratch", work->world);
    bool ok = write_text(desc->folder, "server.conf", work->settings, error) &&
              write_text(work->world, "world.mt", world_settings, error) &&
              (!is_whole || write_text(work->world, "map_meta.txt", desc->map_settings, error)) &&
              yd_mod_set_copy(desc->mods, work->world, error) &&
              write_text(own_mod, "init.lua", quieting_mod, error) &&
              (!desc->program->portable || bring_program(work, error));
    free(own_mod);
    return ok;
}

/* Its output */

static const char *find_in(yd_string text, const char *word) {
    return memmem(text.text, text.length, word, strlen(word));
}

static yd_string from(yd_string text, const char *start) {
    return (yd_string){start, text.length - (size_t)(start - text.text)};
}

/* What follows "2027-01-07 12:00:00: ERROR[Main]: ", or nothing. */
static yd_string complaint_in(yd_string line) {
    const char *level = find_in(line, "ERROR[");
    const char *end = level ? find_in(from(line, level), "]: ") : nullptr;
    return end ? from(line, end + strlen("]: ")) : yd_string_of("");
}

/* Paths lose the name of the scratch world, which means nothing to the user. */
static void quote(yd_string line, const char *world, yd_bytes *out) {
    yd_write_text(out, yd_string_of(out->count ? " " : ""));
    for (const char *path; (path = find_in(line, world));) {
        yd_write_text(out, (yd_string){line.text, (size_t)(path - line.text)});
        line = from(line, path + strlen(world));
        line = line.length > 0 ? from(line, line.text + 1) : line;
    }
    yd_write_text(out, line);
}

/* Mods log errors that stop nothing, so this looks for the fatal one; or else takes the end. */
static bool explain_end(yd_string output, const char *world, yd_error *error) {
    const char *fatal = find_in(output, "ERROR[Main]: ModError");
    fatal = fatal ? fatal : find_in(output, "ERROR[Main]: ServerError");
    yd_reader lines = yd_reader_of(fatal ? from(output, fatal) : output);
    yd_bytes words = {};
    for (int count = 0; yd_reader_has_more(&lines) && (!fatal || count < QUOTED_LINES); count++) {
        yd_string line = yd_read_until(&lines, '\n');
        yd_string complaint = complaint_in(line);
        if (fatal && find_in(line, "stack traceback")) {
            break;
        }
        words.count = fatal || line.length == 0 ? words.count : 0;
        quote(fatal || complaint.length > 0 ? complaint : line, world, &words);
    }
    words.count = words.count < MAX_QUOTED_BYTES ? words.count : MAX_QUOTED_BYTES;
    yd_error_set(error, "Luanti stopped, saying \"%.*s\"", YD_SHOWN(yd_string_of_bytes(&words)));
    free(words.items);
    return false;
}

char *yd_scratch_culprit(const yd_error *error) {
    static const char blame[] = "run script from worldmods/";
    const char *found = strstr(error->message, blame);
    const char *name = found ? found + strlen(blame) : nullptr;
    return name ? yd_string_copy((yd_string){name, strcspn(name, "/")}) : nullptr;
}

/* Starting */

/* We wait to be told, and do not knock: until then the port could be another program's. */
static bool await_listening(yd_scratch *server, const char *world, yd_error *error) {
    size_t searched = 0;
    double until_s = yd_now_s() + LONGEST_START_S;
    for (bool late = false; !late; usleep(LOOK_INTERVAL_US)) {
        late = yd_now_s() > until_s;
        bool ended = yd_child_has_ended(server->child);
        yd_string output = yd_child_output(server->child);
        if (ended) {
            return explain_end(output, world, error);
        }
        static const char sign[] = "\" listening on ";
        if (find_in(from(output, output.text + searched), sign)) {
            return true;
        }
        searched = output.length > sizeof sign ? output.length - sizeof sign : 0;
    }
    return yd_fail(error, "Luanti had not started after %.0f seconds", LONGEST_START_S);
}

static bool choose_port(yd_scratch *server, yd_error *error) {
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof place;
    int probe = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    bool ok = (probe >= 0 && bind(probe, (struct sockaddr *)&place, size) == 0 &&
               getsockname(probe, (struct sockaddr *)&place, &size) == 0) ||
              yd_fail(error, "cannot get a port on loopback: %s", strerror(errno));
    if (probe >= 0) {
        close(probe);
    }
    server->port = ntohs(place.sin_port);
    return ok;
}

static bool choose_password(yd_scratch *server, yd_error *error) {
    uint8_t lots[sizeof server->password / 2];
    if (getentropy(lots, sizeof lots) != 0) {
        return yd_fail(error, "cannot get random numbers: %s", strerror(errno));
    }
    base16_encode_update(server->password, sizeof lots, lots);
    return true;
}

static yd_child *launch(const plan *work, yd_error *error) {
    const yd_scratch_desc *desc = work->desc;
    char *home = yd_format("HOME=%s", desc->folder);
    char *temporary = yd_format("TMPDIR=%s", desc->folder);
    const char *environment[] = {home,
                                 temporary,
                                 "LC_ALL=C",
                                 "LANGUAGE",
                                 "XDG_CACHE_HOME",
                                 "XDG_CONFIG_HOME",
                                 "XDG_DATA_HOME",
                                 "LUANTI_USER_PATH",
                                 "MINETEST_USER_PATH",
                                 nullptr};
    const char *role = desc->program->is_client ? "--server" : nullptr;
    const char *arguments[] = {work->program, "--world",   work->world, "--config",
                               "server.conf", "--logfile", "",          "--color",
                               "never",       role,        nullptr};
    yd_child *child = yd_child_start(
        &(yd_child_desc){desc->folder, furnish, work, arguments, environment}, error);
    free(home);
    free(temporary);
    return child;
}

bool yd_scratch_start(const yd_scratch_desc *desc, yd_scratch *server, yd_error *error) {
    *server = (yd_scratch){};
    if (!choose_port(server, error) || !choose_password(server, error)) {
        return false;
    }
    plan work = {
        .desc = desc,
        .settings = yd_format(server_settings, server->port, YD_SCRATCH_PLAYER, server->password),
        .world = yd_format("%s/world", desc->folder),
        .program = desc->program->portable ? yd_format("%s/bin/luanti", desc->folder)
                                           : yd_format("%s", desc->program->path),
    };
    server->child = launch(&work, error);
    bool ok = server->child && await_listening(server, work.world, error);
    free(work.settings);
    free(work.world);
    free(work.program);
    return ok;
}

void yd_scratch_stop(yd_scratch *server) {
    yd_child_destroy(server->child);
    *server = (yd_scratch){};
}
