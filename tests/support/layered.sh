# shellcheck shell=bash
# Regions and their assets, for shell tests. layered.h and asset_server.h have the details.
#
#   "$LAYERED" region DIR       an unpacked archive of a ramp, whose layers are assets 1 to 4
#   "$LAYERED" textures DIR     those assets, as red, green, blue and yellow textures
#   "$LAYERED" materials DIR    or as materials of those colours

# start_asset_server DIR: sets ASSET_URL, for --assets. It stops with the test.
start_asset_server() {
    served_assets=$1
    "$LAYERED" serve "$served_assets" >asset-server.url &
    wait_until test -s asset-server.url
    export ASSET_URL
    ASSET_URL=$(<asset-server.url)/cap
}

# order_replies WHICH MANNER
order_replies() {
    printf %s "$2" >"$served_assets/next-order"
    mv "$served_assets/next-order" "$served_assets/order-$1"
}

# was_requested NAME
was_requested() {
    grep -qxF "$1" "$served_assets/requests"
}
