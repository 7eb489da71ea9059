# shellcheck shell=bash
# What the scripts in this folder share. bench/targets runs each, from the project's folder.
#
# A script prints a JSON object for each of its figures, and nothing else on standard output:
#
#   {"work": "Cold index", "ours": 1.9, "unit": "s", "against": "minetestmapper", "base": 2.6,
#    "at_most": 0.75}
#
# `at_most` bounds ours ÷ base, or with no base, ours. {"work": …, "skipped": WHY} has no figure.
set -euo pipefail
PATH=$PATH:/usr/games
world=${BENCH_WORLD:?run this through bench/targets}
yonder=${YONDER:?}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# figure WORK OURS UNIT AT_MOST [AGAINST [BASE]]: the numbers are jq's, so 1/15 and null will do.
figure() {
    [[ $2 != null && ${6-} != null ]] || { echo "no figure for: $1" >&2; exit 1; }
    jq -nc --arg work "$1" --arg unit "$3" --arg against "${5:-}" \
        "{\$work, \$unit, \$against, ours: ($2), at_most: ($4), base: (${6-null})}"
}

# skipped WORK WHY
skipped() { jq -nc --arg work "$1" --arg skipped "$2" '{$work, $skipped}'; }

# A command that runs the scenes named after it, and prints their statistics. BENCH_OPTIONS, such
# as "--frames 4 --size 160x90", is for trying the scripts out.
read -r -a trial_options <<<"${BENCH_OPTIONS:-}"
bench_scenes=("$yonder" bench "$world" --cache "${BENCH_CACHE:?}" --stats -)

# scenes ARGUMENT...: adds the statistics to the file $work/scenes.
scenes() { "${bench_scenes[@]}" "$@" "${trial_options[@]}" >>"$work/scenes"; }

# in_turns ROUNDS OPTIONS SCENE...: every other round is backwards, so that a drift in the
# machine's speed favours none.
in_turns() {
    local rounds=${ROUNDS:-$1} options names=("${@:3}") round name
    read -r -a options <<<"$2"
    for ((round = 0; round < rounds; round++)); do
        for name in "${names[@]}"; do scenes "$name" "${options[@]}"; done
        mapfile -t names < <(printf '%s\n' "${names[@]}" | tac)
    done
}

# median SCENE KEY
median() {
    jq -s --arg scene "$1" "map(.scenes[\$scene].$2 // empty) | sort | .[length / 2 | floor]" \
        "$work/scenes"
}
