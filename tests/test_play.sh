#!/usr/bin/env bash
# yonder play, on the real Luanti, in turns with the stock game's own single player.
# shellcheck source=support/servers.sh
source "$(dirname "$0")/support/servers.sh"
# shellcheck source=support/windows.sh
source "$(dirname "$0")/support/windows.sh"
# shellcheck source=support/databases.sh
source "$(dirname "$0")/support/databases.sh"

readonly SMALL=(--size 64x64 --plain --quality low --far 200)
readonly world='home/.minetest/worlds/my: world' # with all that a list of paths would misread

# A world with no map yet.
make_world() {
    export HOME=$PWD/home
    server_world=$world
    mkdir -p "$world" home/.minetest/{games,mods/{used,unused}}
    cp -r "$PROJECT/tests/game" home/.minetest/games/yard
    cp -r "$PROJECT/tools/mods/referee" home/.minetest/games/yard/mods
    touch home/.minetest/mods/{used,unused}/init.lua
    echo 'loaded_alone = minetest.is_singleplayer()' >>home/.minetest/games/yard/mods/yard/init.lua
    printf '%s\n' 'gameid = yard' 'creative_mode = true' \
        {,player_,auth_,mod_storage_}'backend = sqlite3' >"$world/world.mt"
    printf '%s\r\n' 'creative_mode = false' 'bind_address = 127.0.0.2' 'sqlite_synchronous = 0' \
        'max_block_generate_distance = 2' 'max_block_send_distance = 2' 'yard_gravity = 3' \
        'left_open = {' >home/.minetest/minetest.conf
    start_display
}

# ask LUA: with `me` for the single player.
ask() { order "local me = player('singleplayer') $1"; }

has_joined() { [[ $(ask 'return me ~= nil') == true ]]; }

await_play() {
    wait_until has_joined
    order 'minetest.chat_send_all("all there")' >/dev/null
    wait_until grep -q 'all there' log
}

start_play() {
    "$YONDER" play "$world" "${SMALL[@]}" "$@" 2>log &
    game=$!
    await_play
}

start_stock_game() {
    printf '%s\n' screen_w=64 screen_h=64 enable_shaders=false enable_sound=false fps_max=5 \
        fps_max_unfocused=5 sqlite_synchronous=0 bind_address=127.0.0.1 ipv6_server=false \
        max_block_generate_distance=2 >stock.conf
    PATH=$PATH:/usr/games
    "$(command -v luanti || command -v minetest)" --go --world "$PWD/$world" --config stock.conf \
        --logfile "" >stock.log 2>&1 &
    game=$!
    wait_until has_joined
}

# end_game SIGNAL
end_game() {
    kill "-$1" "$game"
    wait "$game"
}

# leave_traces NUMBER
leave_traces() {
    [[ $(ask "me:set_pos({x = $1, y = 0.5, z = -9}) me:set_hp($1)
        me:get_inventory():set_stack('main', 1, 'yard:stone $1') me:get_meta():set_int('note', $1)
        minetest.load_area({x = 0, y = -1, z = 0})
        minetest.get_meta({x = 0, y = -1, z = 0}):set_string('owner', me:get_player_name() .. $1)
        return 'done'") == "done" ]]
}

shows_traces() {
    [[ $(ask "minetest.load_area({x = 0, y = -1, z = 0})
        return table.concat({math.round(me:get_pos().x), me:get_hp(), me:get_meta():get_int('note'),
            me:get_inventory():get_stack('main', 1):get_count(),
            minetest.get_meta({x = 0, y = -1, z = 0}):get_string('owner')}, ' ')") \
        == "$1 $1 $1 $1 singleplayer$1" ]]
}

privileges() {
    ask 'local names = minetest.privs_to_string(minetest.get_player_privs("singleplayer")):split()
        table.sort(names) return table.concat(names, " ")'
}

accounts() { sqlite3 "$world/auth.sqlite" 'SELECT name, password FROM auth'; }

is_tidy() { [[ ! -e $world/worldmods ]] && ! compgen -G 'cache/yonder/play-*' >/dev/null; }

test_the_player_goes_to_and_from_the_stock_game() {
    unset LUANTI_SERVER # both are to be the same version
    make_world
    start_stock_game
    leave_traces 5
    ask 'minetest.set_player_privs("singleplayer", {interact = true, fly = true})' >/dev/null
    privileges >stock-privileges
    expect_failure 1 'the world is in use by Luanti' play "$world"
    end_game TERM
    accounts >stock-accounts
    sed -i /load_mod_/d "$world/world.mt"
    echo 'load_mod_used = mods/used' >>"$world/world.mt"
    cp "$world/world.mt" .

    start_play
    shows_traces 5
    answers 'return minetest.get_modpath("used") ~= nil' true
    privileges | cmp - stock-privileges
    leave_traces 7
    end_game INT
    is_tidy
    cmp world.mt "$world/world.mt"
    accounts | cmp - stock-accounts

    start_play
    shows_traces 7
    leave_traces 9
    end_game KILL 2>/dev/null || true
    wait_until is_tidy
    [[ $("$YONDER" store | grep -c singleplayer) == 1 ]]

    mkdir "$world/worldmods" # as after a power cut
    ln -s /proc/self/cwd/~yonder_play "$world/worldmods"
    start_stock_game
    shows_traces 9
    answers 'return minetest.get_modpath("yonder_play")' nil
    end_game TERM
}

test_luanti_may_be_a_flatpak() {
    make_world
    export FLATPAK_SYSTEM_DIR=$PWD/no-flatpaks
    unset FLATPAK_USER_DIR
    local files=data/flatpak/app/org.luanti.luanti/current/active/files
    mkdir -p $files/bin bin
    PATH=$PWD/bin:$PATH:/usr/games
    ln -s "$(command -v luanti || command -v minetest)" $files/bin/luanti.bin
    LUANTI_SERVER=net.minetest.Minetest expect_failure 1 'Luanti is missing' play "$world"
    ln -s "$PROJECT/tests/support/flatpak" bin
    export LUANTI_SERVER=org.luanti.luanti

    start_play
    leave_traces 5
    order 'minetest.register_on_shutdown(function()
        for _ = 1, 1e8 do end
        minetest.safe_file_write(minetest.get_worldpath() .. "/saved", "")
    end)' >/dev/null
    end_game INT
    [[ -e $world/saved ]] || fail "Luanti was given no time to save"
    is_tidy

    rm cache/yonder/games
    "$YONDER" index "$world" 2>log
    ! grep 'drawing with' log || fail "the game's look was not found"
    [[ $(wc -l <$files/runs) == 2 ]]
}

has_horizon() { compgen -G 'data/yonder/stores/*/horizon.sqlite' >horizon && [[ $(sqlite3 \
    -cmd '.timeout 5000' "$(<horizon)" 'SELECT count(*) > 0 FROM records' 2>&1) == 1 ]]; }

test_a_new_world_gets_the_users_settings_and_a_horizon() {
    make_world
    echo 'load_mod_gone = true' >>"$world/world.mt"
    start_play --stats stats
    grep -q 'could not be found: "gone"' log
    answers 'return loaded_alone' true
    answers 'return minetest.settings:get("creative_mode") .. minetest.settings:get("yard_gravity")' true3
    expect_failure 1 'in use by another yonder play' play "$world/map.sqlite"
    wait_until has_horizon
    quit "$game"
    expect_json stats '.blocks_received > 0'
    [[ $(accounts) == 'singleplayer|' ]]
    is_tidy
}

test_the_first_view_is_complete_only_with_its_horizon() {
    make_world
    cp -r "$PROJECT/tests/orchard" home/.minetest/games
    sed -i 's/^gameid = .*/gameid = orchard/' "$world/world.mt"
    printf '%s\n' mg_name=v7 fixed_map_seed=3 max_block_{generate,send}_distance=2 \
        >home/.minetest/minetest.conf
    "$YONDER" play "$world" --size 64x64 --plain --quality low --far 2000 --frames 1 --stats stats
    expect_json stats '.far_extent > 1500'
}

# In a world that has the mod already.
test_nobody_else_gets_in_and_a_crash_is_explained() {
    make_world
    mkdir "$world/worldmods"
    cp -r "$PROJECT/mod" "$world/worldmods/yonder"
    start_play
    local port status=0
    port=$(order 'return minetest.settings:get("port")')
    [[ $(grep -h "$(printf ':%04X 00000000:' "$port")" /proc/net/udp) == *' 0100007F:'* ]]
    kill -STOP "$game" # which leaves the name free, and the server running
    order 'minetest.kick_player("singleplayer")' >/dev/null
    wait_until answers 'return player("singleplayer")' nil
    export YONDER_PASSWORD=''
    expect_failure 1 'wrong password' render "luanti://singleplayer@127.0.0.1:$port" -o a.png
    expect_failure 1 "player's game" render "luanti://guest@127.0.0.1:$port" --register -o a.png

    order 'minetest.after(0, error, "out of luck")' >/dev/null
    wait_until test ! -L "$world/worldmods/~yonder_play"
    kill -CONT "$game"
    xdotool key ctrl+q
    wait "$game" || status=$?
    ((status == 1))
    grep -q 'Luanti stopped, saying.*out of luck' log
    [[ $(ls -A "$world/worldmods") == yonder ]]
}

test_what_is_missing_or_busy_is_named() {
    make_world
    expect_failure 2 'play takes a world' play luanti://me@127.0.0.1
    expect_failure 1 'give the folder of one Luanti world' play home
    LUANTI_SERVER=absent expect_failure 1 'Luanti is missing' play "$world"
    DISPLAY='' expect_failure 1 'no display' play "$world"
    printf '#!/bin/sh\nLD_PRELOAD= LUANTI_SERVER= exec "%s/tools/luanti-server" "$@"\n' "$PROJECT" >sandbox
    chmod +x sandbox
    LUANTI_SERVER=./sandbox expect_failure 1 'did not load the library' play "$world"
    cp "$world/world.mt" .
    iconv -t UTF-16 world.mt >"$world/world.mt"
    expect_failure 1 'world.mt:1: Luanti cannot read UTF-16' play "$world"
    mv world.mt "$world"
    echo 'error("out of cheese")' >home/.minetest/games/yard/mods/referee/init.lua
    expect_failure 1 'out of cheese' play "$world"
    is_tidy
    expect_failure 1 'has its map open for writing' play "$world" 3>>"$world/map.sqlite"
    rm -r home/.minetest/games/yard
    expect_failure 1 'its game, "yard", is missing' play "$world"
}

test_a_world_may_be_in_another_backend_and_its_passwords_stay_there() {
    make_world
    start_postgresql
    cp "$world/world.mt" first.mt
    for backend in leveldb postgresql; do
        { sed "s/^backend = .*/backend = $backend/" first.mt && settings_for $backend; } >"$world/world.mt"
        chmod 600 "$world/world.mt"
        start_play
        wait_until test -d "$world/yonder/horizon"
        if pgrep -aP "$game" | grep -F "$SECRET"; then fail "a password is an argument"; fi
        if grep -rqaF "$SECRET" log cache data; then fail "a password was written"; fi
        end_game TERM
        [[ $(stat -c %a "$world/world.mt") == 600 ]] || fail "world.mt is no longer private"
        rm -r "$world/yonder"
    done
    [[ ! -e $world/map.sqlite ]]

    printf '%s\n' 'auth_backend = postgresql' "pgsql_auth_connection = password = a $SECRET" >>"$world/world.mt"
    expect_failure 1 'PostgreSQL database error' play "$world" "${SMALL[@]}"
    if grep "$SECRET" message; then fail "a password was quoted"; fi
}

test_a_private_world_mt_stays_so_while_luanti_starts() {
    make_world
    umask 022
    echo 'load_mod_unused = false' >>"$world/world.mt" # some versions drop it, and the rest add to it
    chmod 640 "$world/world.mt"
    ln "$world/world.mt" first.mt
    cat >>home/.minetest/games/yard/mods/yard/init.lua <<'LUA'
local folder, deadline = minetest.get_worldpath(), os.time() + 60
minetest.safe_file_write(folder .. "/loading", "")
repeat until io.open(folder .. "/go") or os.time() > deadline
LUA
    "$YONDER" play "$world" "${SMALL[@]}" 2>log &
    game=$!
    wait_until test -e "$world/loading"
    [[ ! $world/world.mt -ef first.mt ]] || fail "Luanti did not replace world.mt"
    [[ $(stat -c %a "$world/world.mt") == 640 ]] || fail "world.mt is no longer private"
    [[ $(stat -c %a "$world/loading") == 644 ]] || fail "another file has an unusual mode"
    touch "$world/go"
    await_play
    end_game TERM
}

test_a_hang_up_is_ignored_under_nohup() {
    make_world
    nohup "$YONDER" play "$world" "${SMALL[@]}" >/dev/null 2>log &
    game=$!
    await_play
    kill -HUP "$game"
    sleep 1
    order 'minetest.chat_send_all("still there")' >/dev/null
    wait_until grep -q 'still there' log
    end_game TERM
}

run_tests "$@"
