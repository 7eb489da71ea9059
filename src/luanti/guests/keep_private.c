/* The other part of the library in admit.c: a world.mt that others cannot read stays so, since it
 * may hold a database's password.
 *
 * Luanti saves settings by writing a draft with ".~mt" in its name, and renaming that into place.
 * A umask would make the map and every other new file private too. So beside such a world.mt each
 * draft starts as private, and gets its proper mode once the rename says what it is a draft of. */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char SETTINGS[] = "world.mt";
static mode_t usual_mode;

/* To read the umask is to change it, so this comes before there are threads. */
[[gnu::constructor]] static void find_usual_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    usual_mode = DEFFILEMODE & ~mask;
}

/* If true, `settings` is the status of that world.mt. */
static bool is_draft_by_private_settings(const char *path, struct stat *settings) {
    const char *name = basename(path);
    if (!strstr(name, ".~mt")) {
        return false;
    }
    char beside[PATH_MAX];
    int length = snprintf(beside, sizeof beside, "%.*s%s", (int)(name - path), path, SETTINGS);
    return length < PATH_MAX && stat(beside, settings) == 0 && !(settings->st_mode & S_IROTH);
}

static FILE *open_stream(const char *call, const char *path, const char *modes) {
    struct stat settings;
    bool is_private = path && modes[0] == 'w' && is_draft_by_private_settings(path, &settings);
    int draft = is_private ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR) : -1;
    if (draft >= 0) {
        fchmod(draft, S_IRUSR | S_IWUSR); /* a crash may have left it */
        close(draft);
    }
    union {
        void *address;
        FILE *(*open)(const char *, const char *);
    } real = {dlsym(RTLD_NEXT, call)};
    return real.open(path, modes);
}

/* C++ streams use one or the other, by their library's version. */
FILE *fopen(const char *filename, const char *modes) {
    return open_stream("fopen", filename, modes);
}

FILE *fopen64(const char *filename, const char *modes) {
    return open_stream("fopen64", filename, modes);
}

int rename(const char *old, const char *new) {
    struct stat settings;
    if (is_draft_by_private_settings(old, &settings)) {
        if (strcmp(basename(new), SETTINGS) != 0) {
            chmod(old, usual_mode);
        } else if (chown(old, (uid_t)-1, settings.st_gid) == 0) {
            chmod(old, settings.st_mode & ACCESSPERMS);
        }
    }
    return renameat(AT_FDCWD, old, AT_FDCWD, new);
}
