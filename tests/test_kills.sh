#!/usr/bin/env bash
# One kill of each kind that tools/kill-trial knows.
exec "$PROJECT/tools/kill-trial" "$(dirname "$YONDER")" 6
