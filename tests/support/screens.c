#include "support/screens.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/text.h"
#include "support/servers.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 32 };

static pid_t display;
static int screen_file;

static pid_t start(const char *program, const char *words, const char *output_path) {
    if (!program) {
        fail_with("set YONDER, as CTest does");
    }
    char *copy = yd_format("%s", words);
    const char *arguments[MAX_ARGUMENTS] = {program};
    char *rest = copy;
    for (int i = 1; rest && i < MAX_ARGUMENTS - 1; i++) {
        arguments[i] = strsep(&rest, " ");
    }
    pid_t process = spawn(arguments, output_path);
    free(copy);
    return process;
}

static void await_success(pid_t process) {
    int status = -1;
    waitpid(process, &status, 0);
    assert_int_equal(status, 0);
}

void run_yonder(const char *words) { await_success(start(getenv("YONDER"), words, "/dev/null")); }

void xdotool(const char *words) { await_success(start("xdotool", words, "/dev/null")); }

static char *await_line(const char *path) {
    for (double since_s = yd_now_s();; keep_waiting(since_s, path)) {
        yd_error ignored;
        char *text = yd_text_load(path, &ignored);
        if (text && strchr(text, '\n')) {
            *strchr(text, '\n') = '\0';
            return text;
        }
        free(text);
    }
}

int start_screen(void **) {
    assert_int_equal(chdir(scratch_path("")), 0);
    display = start("Xvfb", "-displayfd 1 -screen 0 320x180x24 -nolisten tcp -noreset -fbdir .",
                    "display");
    char *number = await_line("display");
    char *name = yd_format(":%s", number);
    setenv("DISPLAY", name, true);
    unsetenv("WAYLAND_DISPLAY");
    setenv("XDG_CONFIG_HOME", scratch_path(""), true);
    setenv("XDG_CACHE_HOME", scratch_path("cache"), true);
    setenv("XDG_DATA_HOME", scratch_path("data"), true);
    setenv("ALSOFT_DRIVERS", "null", true);
    setenv("ASAN_OPTIONS", "detect_leaks=0", true); /* see windows.sh */
    free(number);
    free(name);
    screen_file = open("Xvfb_screen0", O_RDONLY | O_CLOEXEC);
    return screen_file < 0;
}

int stop_screen(void **) {
    close(screen_file);
    end_process(&display);
    return 0;
}

pid_t open_window(const char *settings, const char *words) {
    yd_error error;
    assert_ok(yd_make_folders("yonder", &error), error);
    scratch_file("yonder/settings.ini", settings);
    xdotool("mousemove 160 90");
    char *sized = yd_format("%s --size %dx%d", words, SCREEN_WIDTH, SCREEN_HEIGHT);
    pid_t window = start(getenv("YONDER"), sized, "/dev/null");
    free(sized);
    return window;
}

void quit_window(pid_t window) {
    xdotool("key ctrl+q");
    await_success(window);
}

/* The pixels end the file. */
yd_pixel screen_pixel(int x, int y) {
    uint8_t bgr[4];
    off_t from_end = (off_t)sizeof bgr * ((SCREEN_HEIGHT - y) * SCREEN_WIDTH - x);
    off_t place = lseek(screen_file, 0, SEEK_END) - from_end;
    assert_int_equal(pread(screen_file, bgr, sizeof bgr, place), sizeof bgr);
    return (yd_pixel){bgr[2], bgr[1], bgr[0], UINT8_MAX};
}
