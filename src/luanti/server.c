#include "luanti/server.h"

#include "base/numbers.h"
#include "base/writer.h"

#include <errno.h>
#include <netinet/in.h>
#include <nettle/base16.h>
#include <sys/random.h>
#include <unistd.h>

constexpr double LONGEST_START_S = 120;

enum { LOOK_INTERVAL_US = 2000, QUOTED_LINES = 3, MAX_QUOTED_BYTES = 600 };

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

/* Paths lose the name of the world, which may be a scratch one. What a database says may hold a
 * password from world.mt, so it is cut off; true if so, for it may go on for more lines. */
static bool quote(yd_string line, const char *world, yd_bytes *out) {
    static const char *const leads[] = {"PostgreSQL database error", "Redis authentication failed"};
    bool cut = false;
    for (size_t i = 0; i < YD_COUNT(leads); i++) {
        const char *lead = find_in(line, leads[i]);
        line.length = lead ? (size_t)(lead - line.text) + strlen(leads[i]) : line.length;
        cut |= lead != nullptr;
    }
    yd_write_text(out, yd_string_of(out->count ? " " : ""));
    for (const char *path; (path = find_in(line, world));) {
        yd_write_text(out, (yd_string){line.text, (size_t)(path - line.text)});
        line = from(line, path + strlen(world));
        line = line.length > 0 ? from(line, line.text + 1) : line;
    }
    yd_write_text(out, line);
    return cut;
}

/* Mods log errors that stop nothing, so this looks for the fatal one; or else takes the end. */
bool yd_server_explain_output(yd_string output, const char *world, yd_error *error) {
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
        if (quote(fatal || complaint.length > 0 ? complaint : line, world, &words)) {
            break;
        }
    }
    words.count = words.count < MAX_QUOTED_BYTES ? words.count : MAX_QUOTED_BYTES;
    yd_error_set(error, "Luanti stopped, saying \"%.*s\"", YD_SHOWN(yd_string_of_bytes(&words)));
    free(words.items);
    return false;
}

bool yd_server_explain_end(const yd_server *server, const char *world, yd_error *error) {
    return yd_server_explain_output(yd_child_output(server->child), world, error);
}

/* Starting */

/* We wait to be told, and do not knock: until then the port could be another program's. */
bool yd_server_await(const yd_server *server, const char *world, yd_error *error) {
    size_t searched = 0;
    double until_s = yd_now_s() + LONGEST_START_S;
    for (bool late = false; !late; usleep(LOOK_INTERVAL_US)) {
        late = yd_now_s() > until_s;
        bool ended = yd_child_has_ended(server->child);
        yd_string output = yd_child_output(server->child);
        if (ended) {
            return yd_server_explain_end(server, world, error);
        }
        static const char sign[] = "\" listening on ";
        if (find_in(from(output, output.text + searched), sign)) {
            return true;
        }
        searched = output.length > sizeof sign ? output.length - sizeof sign : 0;
    }
    return yd_fail(error, "Luanti had not started after %.0f seconds", LONGEST_START_S);
}

static bool choose_port(yd_server *server, yd_error *error) {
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

static bool choose_password(yd_server *server, yd_error *error) {
    uint8_t lots[sizeof server->password / 2];
    if (getentropy(lots, sizeof lots) != 0) {
        return yd_fail(error, "cannot get random numbers: %s", strerror(errno));
    }
    base16_encode_update(server->password, sizeof lots, lots);
    return true;
}

bool yd_server_prepare(yd_server *server, yd_error *error) {
    *server = (yd_server){};
    return choose_port(server, error) && choose_password(server, error);
}

/* Many are Luanti's defaults, and are here because a game can change those. */
char *yd_server_private_settings(const yd_server *server) {
    return yd_format("port = %d\n"
                     "default_password = %s\n"
                     "bind_address = 127.0.0.1\n"
                     "ipv6_server = false\n"
                     "prometheus_listener_address = 127.0.0.1:0\n"
                     "server_announce = false\n"
                     "serverlist_url =\n"
                     "remote_media =\n"
                     "strict_protocol_version_checking = false\n"
                     "protocol_version_min = 1\n",
                     server->port, server->password);
}

void yd_server_destroy(yd_server *server) {
    yd_child_destroy(server->child);
    *server = (yd_server){};
}
