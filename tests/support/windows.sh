# shellcheck shell=bash
# A display, and ways to look at the window that is on it. For after testing.sh.

# SDL unloads the driver and D-Bus as it quits, and what they held then looks like a leak.
export ASAN_OPTIONS=detect_leaks=0
export ALSOFT_DRIVERS=null # no test may make a noise

start_display() {
    Xvfb -displayfd 3 -screen 0 320x180x24 -nolisten tcp -noreset -fbdir . 3>display 2>/dev/null &
    wait_until test -s display
    DISPLAY=:$(<display)
    export DISPLAY
    xdotool mousemove 160 90
}

# colour_at X Y: on the screen itself, as RRGGBB. Its pixels end the file.
colour_at() {
    local first=$(($(stat -c %s Xvfb_screen0) - 4 * 320 * 180))
    od -An -tx4 -N4 -j $((first + 4 * (320 * $2 + $1))) Xvfb_screen0 | cut -c4-
}

shows_the_picker() { [[ $(colour_at 2 2) == 141921 ]]; }

press_and_look() { xdotool key F2 && sleep 0.3 && [[ -s yonder-0001.png ]]; }

# Presses the key until a frame has seen it, and leaves the picture in shot.png.
screenshot() {
    rm -f yonder-*.png
    wait_until press_and_look
    cp yonder-0001.png shot.png
}

shows_expected() { screenshot && cmp -s shot.png expected.png; }

shows_a_change() { screenshot && ! cmp -s shot.png before.png; }

# Types it into the settings panel.
choose_texture_pack() {
    xdotool key F4 Home Next Next Up Up Return
    xdotool type "$1"
    xdotool key Return Escape
}

quit() {
    xdotool key ctrl+q
    wait "$1"
}
