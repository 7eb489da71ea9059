#!/usr/bin/env bash
# tools/check-includes, on a small project with one fault at a time.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

make_project() {
    mkdir -p docs src/{base,gate,mesh,view,render/shaders,app}
    cat >docs/architecture.md <<'TABLE'
| Folder in `src/` | Job | May include |
| --- | --- | --- |
| `base` | | |
| `gate` | | |
| `mesh` | | |
| `view` | | `mesh` |
| `render` | | `view`; GL |
| `app` | | all of the above; SDL |
TABLE
    printf '#include %s\n' '"base/a.h"' '"gate/a.h"' '"mesh/a.h"' '<sys/stat.h>' >src/view/a.c
    printf '#include %s\n' '"render/a.h"' '<SDL.h>' >src/app/a.c
    echo '#include <epoxy/gl.h>' >src/render/a.c
    "$PROJECT/tools/check-includes" .
}

expect_complaint() {
    ! "$PROJECT/tools/check-includes" . 2>message || fail "passed, despite: $1"
    grep -qF -- "$1" message || fail "did not mention \"$1\": $(<message)"
}

# expect_refused FILE HEADER
expect_refused() {
    echo "#include $2" >"src/$1"
    expect_complaint "src/$1:1: ${1%%/*} may not include ${2:1:-1}"
    rm "src/$1"
}

test_wrong_includes() {
    make_project
    expect_refused mesh/b.c '"view/a.h"'
    expect_refused mesh/b.c '<view/a.h>'
    expect_refused base/b.h '"gate/a.h"'
    expect_refused render/shaders/b.glsl '"../../mesh/a.h"'
    expect_refused view/b.c '<epoxy/gl.h>'
    expect_refused render/b.c '<SDL2/SDL.h>'
}

test_folders_that_differ_from_the_table() {
    make_project
    rmdir src/mesh
    mkdir src/extra
    expect_complaint 'there is no src/mesh'
    expect_complaint 'src/extra: add a row'
}

test_a_row_that_looks_upward() {
    make_project
    sed -i '/^| .mesh. /s/|$/view, GL |/' docs/architecture.md
    expect_complaint 'mesh may not be allowed view'
    expect_complaint 'mesh may not be allowed GL'
}

test_a_name_in_two_headers() {
    make_project
    printf '#define YD_A_H\n} yd_thing;\n' | tee src/mesh/a.h >src/view/a.h
    expect_complaint 'YD_A_H is defined by more than one header'
    expect_complaint 'yd_thing is defined by more than one header'
}

run_tests "$@"
