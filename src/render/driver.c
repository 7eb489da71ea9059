#include "render/driver.h"

#include <epoxy/gl.h>
#include <string.h>

yd_driver yd_current_driver(void) {
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    return (yd_driver){
        .renderer = renderer,
        .version = (const char *)glGetString(GL_VERSION),
        .is_software = strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe"),
    };
}
