/* layered.c: gives shell tests the regions, assets and asset server of tests/support. */
#include "support/layered.h"
#include "support/asset_server.h"

#include <unistd.h>

int main(int count, char **arguments) {
    const char *action = count == 3 ? arguments[1] : "";
    if (strcmp(action, "region") == 0) {
        put_region(arguments[2], (int[]){1, 2, 3, 4});
    } else if (strcmp(action, "textures") == 0) {
        put_four_textures(arguments[2]);
    } else if (strcmp(action, "materials") == 0) {
        put_four_materials(arguments[2]);
    } else if (strcmp(action, "serve") == 0) {
        puts(asset_server_url(start_asset_server(arguments[2])));
        fflush(stdout);
        pause();
    } else {
        fprintf(stderr, "usage: layered region|textures|materials|serve FOLDER\n");
        return 2;
    }
    return 0;
}
