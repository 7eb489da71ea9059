/* mod_trial.h: one real server with the mod, for which the test takes the place of `serve`. */
#ifndef YD_MOD_TRIAL_H
#define YD_MOD_TRIAL_H

#include "support/probe.h"

enum { TRIAL_FAR = 1024 };

/* A family's children are this many seeded bytes, but for the last, which is unknown. */
enum { SMALL_CHILD = 1024, LARGE_CHILD = 20 * 1024, UNKNOWN_CHILD = 7 };

/* Two families that are there from the start. */
constexpr char SMALL[] = "1 0 0 0";
constexpr char LARGE[] = "2 -1 0 -1";

extern test_server trial;

/* It grants nothing until `prepared` is put. The player "boss" has every privilege. */
void start_trial(bool with_channels);
int stop_trial(void **state);

/* Names are relative to WORLD/yonder. A path is good until the next call. */
const char *trial_path(const char *name);
void put_file(const char *name, yd_string bytes);
void put_text(const char *name, const char *text);
void put_family(const char *name, int child_size);
yd_bytes make_family(int child_size);

/* Joins, says hello, and waits until it is granted TRIAL_FAR. */
probe *greet(const char *player);
void await_grant(probe *client, int far_nodes);

/* These give the next answer to a want. */
yd_record_kind await_reply(probe *client);
yd_record_kind ask(probe *client, const char *want);

void ask_many_times(probe *client, const char *want, int times);

/* Of the last family. `kept` has a bit for each child that the client holds. */
void expect_children(const probe *client, int child_size, unsigned kept);

/* Chat shares the stream's queue, so after this, all that was sent before has come. */
void catch_up(probe *client);

#endif
