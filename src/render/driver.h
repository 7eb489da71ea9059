/* driver.h: what is behind the GL context that is current. */
#ifndef YD_DRIVER_H
#define YD_DRIVER_H

typedef struct yd_driver {
    const char *renderer, *version; /* they live as long as the context */
    bool is_software;               /* it draws on the processor */
} yd_driver;

yd_driver yd_current_driver(void);

#endif
