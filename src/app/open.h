/* open.h: the first step of every command: opens the source and brings its cache up to date. */
#ifndef YD_OPEN_H
#define YD_OPEN_H

#include "app/options.h"
#include "play/session.h"
#include "sources/source.h"

/* Shows progress, and tells of damaged blocks. Sets `holds` to what the whole world holds.
 * `session` is that of a server which has been joined, or else null. */
[[nodiscard]] yd_source *yd_open_source(const yd_options *options, const yd_session *session,
                                        unsigned *holds, yd_error *error);

/* The same in steps, with no session. The third is yd_source_skim, which may save the second. */
[[nodiscard]] yd_source *yd_open_named_source(const yd_options *options, yd_error *error);
[[nodiscard]] bool yd_index_source(yd_source *source, const yd_options *options, unsigned *holds,
                                   yd_error *error);
[[nodiscard]] bool yd_skim_source(yd_source *source, const yd_options *options,
                                  const yd_skim **skim, yd_error *error);

/* The part of --memory that the source leaves for meshes. */
size_t yd_mesh_budget_bytes(const yd_options *options, const yd_source *source);

/* Says why a source that holds no matter has nothing to draw. Always false. */
bool yd_explain_emptiness(const yd_options *options, unsigned holds, yd_error *error);

#endif
