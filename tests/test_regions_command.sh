#!/usr/bin/env bash
# Regions on the command line: what is taken for one, and the nodes of its bake.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

layers_of() {
    jq --raw-output '.layers | join(",")' "$1/yonder_bake/manifest.json"
}

# All are 0 but the last, whose bytes are given.
write_floats() {
    head -c $((256 * 256 * 4 - 4)) /dev/zero
    printf '%b' "$1"
}

test_floats_from_0_to_1_are_a_heightmap() {
    write_floats '\x00\x00\x80\x3f' >fractions.r32
    "$YONDER" bake fractions.r32 -o fractions >/dev/null
    expect_json fractions/yonder_bake/manifest.json '.format == 1'
}

test_other_floats_are_a_region_unless_they_are_given_a_scale() {
    write_floats '\x00\x00\x00\x40' >flat.r32
    "$YONDER" index flat.r32 2>said
    grep -q 'regions are read afresh' said
    "$YONDER" bake flat.r32 -o heightmap --node-metres 1 >/dev/null
    expect_json heightmap/yonder_bake/manifest.json '.format == 1'
    expect_failure 1 'only for regions' bake flat.r32 -o new --sea-level 3 --layer-nodes a,b,c,d
    "$LAYERED" region ramp
    expect_failure 1 'its own scale' map ramp -o map.png --node-metres 2
}

test_default_layers_are_baked_as_dirt_grass_and_rock() {
    "$LAYERED" region ramp
    rm -r ramp/settings
    tar -czf ramp.oar -C ramp .
    "$YONDER" bake ramp.oar -o world >/dev/null
    [[ $(layers_of world) =~ dirt,default:dirt_with_grass,default:gravel,default:stone$ ]] ||
        fail "the layers are $(layers_of world)"
    expect_json world/yonder_bake/manifest.json '.format == 2 and .sea_y == 20'
}

test_the_user_may_name_the_nodes() {
    "$LAYERED" region ramp
    local bake=(bake ramp -o world --game "$PROJECT/tests/orchard" --layer-nodes)
    local three='orchard:sand, orchard:turf,orchard:ore'
    expect_failure 1 'no node "orchard:snow"' "${bake[@]}" "$three,orchard:snow"
    expect_failure 1 'not a plain cube' "${bake[@]}" "$three,orchard:reed"
    expect_failure 1 'takes 4 names' "${bake[@]}" "$three"
    "$YONDER" "${bake[@]}" "$three,mapgen_stone" >/dev/null
    [[ $(layers_of world) == orchard:sand,orchard:turf,orchard:ore,orchard:stone ]]
}

run_tests "$@"
