// Keeps what has ended a --worker or its machine, or failed just before that was lost or an endless
// campaign was stopped. It may be a driver's worst bug, but nothing shows whose fault it is, and it
// has not been confirmed. So it is no finding.
#pragma once

#include "harness/campaign/context.h"

// Writes the source and the case to a folder in OUT/fatal, tells the user, and gives the reason for
// the skip. `launch` and `signature` are NULL for a build.
const char *fatal_keep(Campaign *campaign, const Compilation *compilation,
                       const Signature *signature, const Launch *launch, const char *summary,
                       Arena *arena);
