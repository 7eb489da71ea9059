#!/usr/bin/env bash
# Getting a world's game from the real Luanti: once, harmlessly, or else saying why not.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

readonly GAME=$PROJECT/tests/game REAL_SERVER=${LUANTI_SERVER:-}
unset LUANTI_USER_PATH LUANTI_GAME_PATH LUANTI_MOD_PATH
unset MINETEST_USER_PATH MINETEST_GAME_PATH MINETEST_MOD_PATH MINETEST_SUBGAME_PATH

# A user with the test game installed as "yard_game", and a small world of it. Each server that
# starts adds its process to the file "starts", and leaves a copy of its settings.
begin() {
    rm cache/yonder/games
    export HOME=$PWD/home LUANTI_SERVER=$PWD/server
    mkdir -p home/.minetest/games world
    cp -r "$GAME" home/.minetest/games/yard_game
    echo 'gameid = yard_game' >world/world.mt
    sqlite3 world/map.sqlite "ATTACH 'file:$WORLD/map.sqlite?mode=ro' AS whole;
        CREATE TABLE blocks (pos INT PRIMARY KEY, data BLOB);
        INSERT INTO blocks SELECT pos, data FROM whole.blocks WHERE pos BETWEEN -8200 AND 8200"
    cat >server <<END
#!/usr/bin/env bash
echo \$\$ >>"$PWD/starts"
cat server.conf world/*.* >"$PWD/settings"
LUANTI_SERVER="$REAL_SERVER" exec "$PROJECT/tools/luanti-server" "\$@"
END
    chmod +x server
    : >starts
}

# add_mod FOLDER [LUA]: it defines the node NAME:marker.
add_mod() {
    mkdir -p "$1"
    printf 'minetest.register_node("%s:marker", {})\n%s\n' "${1##*/}" "${2:-}" >"$1/init.lua"
}

# index [ARGUMENT]...
index() { "$YONDER" index world --stats stats "$@" 2>message || fail "$(<message)"; }

draw() {
    "$YONDER" render world --size 32x18 --stats stats "$@" 2>message || fail "$(<message)"
    expect_json stats '.quads_drawn > 0'
}

said() { grep -qF -- "$1" message || fail "\"$1\" is not in: $(<message)"; }

had_the_game() { ! grep -q 'drawing with' message || fail "$(<message)"; }

started() { (($(wc -l <starts) == $1)) || fail "$(wc -l <starts) servers started, and not $1"; }

defines() { grep -qaF "$1" cache/yonder/games/*.assets; }

is_gone() { [[ ! -e $1 ]]; }

test_a_server_starts_once_for_each_set_of_mods() {
    begin
    add_mod home/.minetest/mods/extra
    draw --plain
    started 0
    cp -r world twin
    "$YONDER" index twin &
    index
    wait $!
    had_the_game
    started 1

    echo 'load_mod_extra = true' >>world/world.mt
    index
    started 2
    defines extra:marker
    expect_json stats '.blocks_read == 0'
    add_mod home/.minetest/mods/extra 'minetest.register_node("extra:newer", {})'
    index
    started 3
    defines extra:newer
}

test_damaged_definitions_heal() {
    begin
    index
    local file=(cache/yonder/games/*.assets)
    printf 'damage' | dd of="${file[0]}" bs=1 seek=300 conv=notrunc status=none
    index
    had_the_game
    : >"${file[0]}"
    index
    index
    had_the_game
    started 3
}

test_nothing_of_the_users_is_touched_or_trusted() {
    begin
    cp "$WORLD/map_meta.txt" world/
    printf '%s\n' 'load_mod_nosy = true' {auth,player,mod_storage}'_backend = postgresql' \
        pgsql_{auth_,player_,}"connection = host=$PWD/production" >>world/world.mt
    printf '%s\n' 'secure.enable_security = false' 'secure.trusted_mods = nosy' 'motd = production' |
        tee home/.minetest/minetest.conf >>home/.minetest/games/yard_game/minetest.conf
    add_mod home/.minetest/mods/nosy "
        assert(not minetest.request_insecure_environment(), 'trusted')
        assert(not pcall(io.open, '$PWD/world/scribble', 'w'), 'not confined')
        assert(minetest.get_mapgen_setting('seed') == '3', 'another seed')
        for _, folder in ipairs({minetest.get_modpath('nosy'), minetest.get_worldpath()}) do
            pcall(minetest.safe_file_write, folder .. '/scribble', 'text')
        end
        minetest.get_mod_storage():set_string('key', 'value')
        minetest.register_on_prejoinplayer(function() return 'not on the list' end)
        minetest.register_on_newplayer(error)
        minetest.register_globalstep(error)
        minetest.after(0, error)"
    find world home -printf '%p %s %T@\n' >before
    index
    defines nosy:marker || fail "$(<message)"
    find world home -printf '%p %s %T@\n' | diff before -
    grep -q '^bind_address = 127.0.0.1$' settings
    if grep production settings; then fail "the user's settings reached the server"; fi
    is_gone cache/yonder/games/scratch
    is_gone "/proc/$(<starts)"
}

test_the_server_dies_with_us() {
    begin
    add_mod world/worldmods/endless "minetest.mkdir(minetest.get_worldpath() .. '/running')
        while true do end"
    "$YONDER" index world &
    wait_until test -e cache/yonder/games/scratch/world/running
    kill -KILL $!
    wait_until is_gone cache/yonder/games/scratch
    is_gone "/proc/$(<starts)"
}

test_what_is_missing_is_named() {
    begin
    LUANTI_SERVER=$PWD/nothing draw
    said 'Luanti is missing'
    said 'drawing with colours guessed from names'
    echo 'default:stone 1 2 3' >world/colors.txt
    index --game other
    said 'the game other is missing'
    said 'drawing with its colors.txt'
    index --game "$HOME"
    said 'it has no game.conf'
    rm world/world.mt
    index
    said 'names no game'
    started 0

    printf '%s\n' 'gameid = yard' load_mod_{lost,needy,needier,sound}' = true' >world/world.mt
    local name
    for name in needy needier sound; do add_mod "home/.minetest/mods/$name"; done
    echo 'depends = yard, absent' >home/.minetest/mods/needy/mod.conf
    printf 'needy\r\n' >home/.minetest/mods/needier/depends.txt
    printf 'yard\r\nabsent?\r\n' >home/.minetest/mods/sound/depends.txt
    index
    said 'which are missing: lost, absent; and these, which need others: needy, needier'
    defines sound:marker
}

test_a_failure_is_quoted_and_remembered() {
    begin
    add_mod world/worldmods/broken 'error("needs trust")'
    add_mod world/worldmods/sound
    index
    said 'without the mod broken'
    said 'needs trust'
    defines sound:marker
    started 2

    add_mod home/.minetest/games/yard_game/mods/rotten 'error("out of \27[2Jorder")'
    rm -r world/worldmods
    index
    said 'game/mods/rotten/init.lua'
    draw
    said 'out of ?[2Jorder'
    said 'drawing with colours guessed from names'
    started 3
    index
    started 4
}

test_the_game_is_found_however_it_is_named() {
    begin
    add_mod home/.minetest/mods/pack/inner
    add_mod home/.minetest/mods/off
    touch home/.minetest/mods/pack/modpack.conf world/map_meta.txt
    local text
    for text in 'gameid = yard_game\nload_mod_inner = true\nload_mod_off = false\n' \
        '\xEF\xBB\xBFgameid=yard\r\n\r\nload_mod_inner=mods/pack/inner\r\n' \
        '# gameid = other\n\t GameID =\tYard_Game \nLOAD_MOD_INNER = TRUE\nload_mod_off = nil' \
        'gameid = yard\nnote = """\ngameid = other\n"""\nload_mod_inner = true\nnonsense\n'; do
        printf '%b' "$text" >world/world.mt
        index
        had_the_game
    done
    defines inner:marker
    if defines off:marker; then fail "a mod that is off was loaded"; fi

    printf 'gameid = other\nload_mod_inner = true\n' >world/world.mt
    mv home/.minetest 'else where'
    MINETEST_USER_PATH="$PWD/else where" index --game yard
    had_the_game
    export MINETEST_MOD_PATH="$PWD/nowhere:$PWD/else where/mods"
    LUANTI_GAME_PATH="$PWD/else where/games" index --game yard
    had_the_game
    index --game 'else where/games/yard_game'
    had_the_game
    mv 'else where/games/yard_game' world/game
    ln -s .. world/game/mods/.hidden
    ln -s .. world/game/mods/yard/circle
    index
    had_the_game
    started 1
}

test_classes_come_from_definitions() {
    begin
    draw --plain --eye 0,60,0 --pitch -60 --depth plain.pfm
    add_mod world/worldmods/clear "minetest.register_node('clear:gas', {drawtype = 'airlike'})
        for _, name in ipairs({'stone', 'dirt', 'sand', 'water_source'}) do
            minetest.register_alias('default:' .. name, 'clear:gas')
        end"
    index
    expect_json stats '.blocks_read > 0'
    draw --plain --eye 0,60,0 --pitch -60 --depth again.pfm
    expect_json stats '.blocks_read == 0'
    cmp plain.pfm again.pfm

    # A third opinion takes the place of the second.
    sed -i "s/'airlike'/'allfaces'/" world/worldmods/clear/init.lua
    index
    expect_json stats '.blocks_read > 0'
    index
    expect_json stats '.blocks_read == 0'
    index --plain
    expect_json stats '.blocks_read == 0'
}

test_an_ordinary_world_has_one_cache() {
    ln -s "$WORLD" world
    index
    had_the_game
    index --plain
    expect_json stats '.blocks_read == 0'
}

test_a_wrong_texture_pack_is_an_error() {
    mkdir empty
    touch pack.zip
    expect_failure 1 'no such texture pack' render "$WORLD" -o a.png --texture-pack absent
    expect_failure 1 'unpack it first' render "$WORLD" -o a.png --texture-pack pack.zip
    expect_failure 1 'holds no pictures' render "$WORLD" -o a.png --texture-pack empty
}

run_tests "$@"
