#!/usr/bin/env bash
# The mod on plain Lua 5.1, in the simulated engine of tests/mod.
set -euo pipefail
cd "$PROJECT/tests/mod"
exec lua5.1 "$(command -v busted)" --lpath './?.lua' .
