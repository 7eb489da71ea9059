/* asset_server.h: an asset service on loopback, in both forms, that misbehaves to order.
 *
 * It serves a folder such as layered.h fills. Orders and a log are files in that folder, so that
 * shell tests can use it too (layered.sh). A request is called "texture-N", "material-N" or, in
 * OpenSimulator's form, "data-N", where N is the asset's number in hexadecimal. An order is for one
 * such name, or else for a kind, such as "texture", or else for "all". */
#ifndef YD_ASSET_SERVER_H
#define YD_ASSET_SERVER_H

#include "support/testing.h"

typedef struct asset_server asset_server;

asset_server *start_asset_server(const char *folder);
void stop_asset_server(asset_server *server);

/* "http://127.0.0.1:PORT", which answers at "/cap" as a capability, and at "/assets". */
const char *asset_server_url(const asset_server *server);

/* Manners:
 *   serve     the file, or 404; this is the usual one
 *   hold      nothing, until there is another order
 *   half      half of the file, and the rest once there is another order
 *   cut       half of the file, and then it hangs up
 *   refuse    404
 *   fail      503
 *   redirect  302, to the same address with "moved" in place of "cap"
 *   garbage   200, and bytes that are no asset
 *   page      200, and a web page
 *   endless   200, and zeroes for ever
 *   drip      200, and a byte now and then for ever */
void order_replies(const asset_server *server, const char *which, const char *manner);

/* Of those so far with that name, of that kind, or in "all". */
int count_requests(const asset_server *server, const char *which);
void await_requests(const asset_server *server, const char *which, int count);

#endif
