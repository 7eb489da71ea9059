#!/usr/bin/env bash
# The man page and the completions, each in the program that reads it, and the desktop entry.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

commands() { "$YONDER" --help | sed -n 's/^  yonder \([a-z-]\+\).*/\1/p' | sort; }

options_of() { "$YONDER" "$@" --help | sed -n 's/^  \(-[a-z-]*\).*/\1/p' | sort; }

# Each prints what the shell offers at the end of a line.
bash_offers() {
    # shellcheck disable=SC2016
    bash -c 'source ./bash
        compopt() { compgen -f -- "$current"; }
        COMP_CWORD=$(($# - 1)) COMP_WORDS=("$@")
        _yonder yonder "${@: -1}" "${@: -2:1}"
        printf "%s\n" "${COMPREPLY[@]}"' bash "$@"
}

fish_offers() { HOME=$PWD fish -c "source ./fish; complete -C '$*'" | cut -f1; }

# zsh completes only at a terminal, and every match passes through compadd.
zsh_offers() {
    cat >setup <<'END'
fpath=($PWD/functions $fpath)
autoload compinit && compinit -u
compadd() {
    if [[ ${@[1,(i)(-|--)]} != *-[OAD]\ * ]]; then
        local -a found
        builtin compadd -O found "$@"
        print -rl -- $found >>offered
    fi
    builtin compadd "$@"
}
comppostfuncs=(exit)
END
    : >offered
    # shellcheck disable=SC2016
    HOME=$PWD timeout 60 zsh -fc 'zmodload zsh/zpty
        zpty shell zsh -fi
        zpty -w shell "source ./setup; print ready\$?"
        zpty -r shell line "*ready0*"
        zpty -w -n shell "$1"$'"'\t'"'
        while zpty -r shell line; do :; done' zsh "$*"
    cat offered
}

# expect_offers SHELL EXPECTED WORD...
expect_offers() {
    local offered
    offered=$("$1_offers" yonder "${@:3}" | sed '/^$/d' | sort -u)
    [[ $offered == "$2" ]] || fail "$1, after \"${*:3}\", offers: $offered"
}

check_completion() {
    mkdir functions
    touch landscape.hgt
    "$YONDER" describe "$1" | tee "$1" >functions/_yonder
    expect_offers "$1" "$(commands)" ''
    local command
    for command in render join serve; do
        expect_offers "$1" "$(options_of $command | grep -- ^--)" $command --
    done
    expect_offers "$1" $'high\nlow\nmedium' view x --quality ''
    expect_offers "$1" goanna join x --horizon g
    expect_offers "$1" $'remove\nrename' store re
    expect_offers "$1" landscape.hgt bake land
    expect_offers "$1" landscape.hgt view x --path land
    expect_offers "$1" '' view x --at land
}

test_bash_completes() { check_completion bash; }

test_fish_completes() { check_completion fish; }

test_zsh_completes() { check_completion zsh; }

test_the_man_page_has_every_command_and_option() {
    "$YONDER" describe man >yonder.1
    mandoc -T lint yonder.1 >complaints || true # the missing date is enough to make it fail
    ! grep -E 'ERROR|UNSUPP|WARNING' complaints | grep -v 'missing date' || fail "the man page is malformed"
    mandoc -T ascii yonder.1 | sed 's/.\x08//g' >page
    local name
    for name in $(commands); do grep -qE "^ +yonder $name( |$)" page || fail "no $name"; done
    for name in $(options_of); do grep -qE -- "^ +$name( |$)" page || fail "no $name"; done
}

test_wrong_calls() {
    expect_failure 2 'man, bash, zsh or fish' describe
    expect_failure 2 'man, bash, zsh or fish' describe csh
    expect_failure 1 'cannot write' describe man >/dev/full
}

test_the_desktop_entry_is_valid() {
    local entry=$PROJECT/share/applications/yonder.desktop
    desktop-file-validate "$entry" | tee complaints
    [[ ! -s complaints ]]
    test -s "$PROJECT/share/icons/hicolor/scalable/apps/$(sed -n 's/^Icon=//p' "$entry").svg"
}

run_tests "$@"
