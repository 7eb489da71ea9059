#include "luanti/claim.h"

#include "base/files.h"
#include "base/tree.h"
#include "base/writer.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

/* The kernel refuses a read lease on a file that anyone has open for writing. */
static bool is_open_for_writing(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return false;
    }
    fcntl(file, F_SETSIG, SIGURG); /* should the lease be broken: this signal does nothing */
    bool refused = fcntl(file, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
    close(file);
    return refused;
}

/* Processes. Leases are only for a file's owner, and a server opens its map only once it needs it.
 */

static bool leads_to(const char *folder, const char *name, const char *wanted) {
    char *path = name[0] == '/' ? yd_format("%s", name) : yd_format("%s/%s", folder, name);
    char *real = realpath(path, nullptr);
    bool same = real && strcmp(real, wanted) == 0;
    free(real);
    free(path);
    return same;
}

static bool has_map_open(const char *process, const yd_world *world) {
    char *folder = yd_format("%s/fd", process);
    yd_paths files = yd_list_folder(folder);
    bool found = false;
    for (size_t i = 0; !found && i < files.count; i++) {
        found = leads_to(folder, files.items[i], world->map_path);
    }
    yd_paths_destroy(&files);
    free(folder);
    return found;
}

static bool was_given_world(const char *process, yd_string command, const yd_world *world) {
    char *folder = yd_format("%s/cwd", process);
    bool found = false;
    const char *option = "";
    for (const char *word = command.text; !found && word < command.text + command.length;) {
        bool by_name = strcmp(option, "--worldname") == 0;
        found = by_name ? strcmp(word, basename(world->folder)) == 0
                        : word[0] && leads_to(folder, word, world->folder);
        option = word;
        word += strlen(word) + 1;
    }
    free(folder);
    return found;
}

static bool is_luanti(const char *program) {
    static const char *const names[] = {"luanti",   "luantiserver",   "luanti.bin",
                                        "minetest", "minetestserver", "minetest.bin"};
    for (size_t i = 0; i < YD_COUNT(names); i++) {
        if (strcmp(basename(program), names[i]) == 0) {
            return true;
        }
    }
    return false;
}

bool yd_process_runs_world(const char *process, const yd_world *world) {
    char *path = yd_format("%s/cmdline", process);
    yd_bytes command = {};
    yd_error ignored; /* it has ended, or is not ours to see */
    bool found =
        isdigit((unsigned char)basename(process)[0]) && yd_read_file(path, 1, &command, &ignored);
    yd_write_u8(&command, 0);
    found = found && is_luanti((const char *)command.items) &&
            (has_map_open(process, world) ||
             was_given_world(process, yd_string_of_bytes(&command), world));
    free(command.items);
    free(path);
    return found;
}

static bool check_processes(const yd_world *world, yd_error *error) {
    yd_paths processes = yd_list_folder("/proc");
    bool ok = true;
    for (size_t i = 0; ok && i < processes.count; i++) {
        ok =
            !yd_process_runs_world(processes.items[i], world) ||
            yd_fail(error, "%s: the world is in use by Luanti, as process %s; leave it there first",
                    world->folder, basename(processes.items[i]));
    }
    yd_paths_destroy(&processes);
    return ok;
}

static bool check_unused(const yd_world *world, yd_error *error) {
    return check_processes(world, error) &&
           (!is_open_for_writing(world->map_path) ||
            yd_fail(error,
                    "%s: the world is in use: another program has its map open for writing; close "
                    "that first",
                    world->folder));
}

int yd_world_claim(const yd_world *world, yd_error *error) {
    int claim = open(world->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (claim < 0 || access(world->folder, W_OK) != 0) {
        yd_error_set(error, "%s: cannot save a game here: %s", world->folder, strerror(errno));
    } else if (flock(claim, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        yd_error_set(error, "%s: the world is in use by another yonder play; let that end first",
                     world->folder);
    } else if (check_unused(world, error)) {
        return claim;
    }
    if (claim >= 0) {
        close(claim);
    }
    return -1;
}
