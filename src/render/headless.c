#include "render/headless.h"

#include "base/memory.h"

#include <epoxy/egl.h>

struct yd_headless {
    EGLDisplay display;
    EGLContext context;
};

static bool make_context(yd_headless *headless, EGLDisplay display) {
    static const EGLint wanted[] = {
        EGL_CONTEXT_MAJOR_VERSION,
        4,
        EGL_CONTEXT_MINOR_VERSION,
        5,
        EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_NONE,
    };
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, nullptr, nullptr)) {
        return false;
    }
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    if (context == EGL_NO_CONTEXT ||
        !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        eglTerminate(display);
        return false;
    }
    *headless = (yd_headless){display, context};
    return true;
}

static bool has_extension(const char *name) {
    return epoxy_has_egl_extension(EGL_NO_DISPLAY, name);
}

static bool try_surfaceless(yd_headless *headless) {
    return has_extension("EGL_MESA_platform_surfaceless") &&
           make_context(headless, eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA,
                                                           EGL_DEFAULT_DISPLAY, nullptr));
}

/* For drivers other than Mesa's. */
static bool try_first_device(yd_headless *headless) {
    EGLDeviceEXT device = nullptr;
    EGLint count = 0;
    return has_extension("EGL_EXT_platform_device") && eglQueryDevicesEXT(1, &device, &count) &&
           count > 0 &&
           make_context(headless,
                        eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
}

yd_headless *yd_headless_create(yd_error *error) {
    yd_headless *headless = YD_NEW(yd_headless, 1);
    if (epoxy_has_egl() && (try_surfaceless(headless) || try_first_device(headless))) {
        return headless;
    }
    free(headless);
    yd_error_set(error, "EGL has no OpenGL 4.5 context to give; on Debian, install libegl1, "
                        "libegl-mesa0 and libgl1-mesa-dri");
    return nullptr;
}

void yd_headless_destroy(yd_headless *headless) {
    if (headless) {
        /* The display is left for the process's end: terminating it unloads the driver, slowly. */
        eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(headless->display, headless->context);
        free(headless);
    }
}
