/* outputs.h: checks, before any work is done, the files that a command is to write. */
#ifndef YD_OUTPUTS_H
#define YD_OUTPUTS_H

#include "app/options.h"

/* Fails if one has no folder to go in, is named twice, or would replace something that is read. */
[[nodiscard]] bool yd_check_outputs(const yd_options *options, yd_error *error);

/* True of `map`, unless -o names a PNG file, a device or a pipe. */
bool yd_map_goes_to_folder(const yd_options *options);

#endif
