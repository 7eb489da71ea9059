/* suspend.h: makes Ctrl-Z wait until no map is being read. A stopped process keeps its locks, and a
 * Luanti server that cannot save for three seconds shuts down. */
#ifndef YD_SUSPEND_H
#define YD_SUSPEND_H

/* To be called before any other thread is started. */
void yd_suspend_only_between_reads(void);

#endif
