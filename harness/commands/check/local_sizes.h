// The local sizes among which a driver may choose for a launch that names none.
#pragma once

#include "oracles/support/model/profile.h"

typedef LIST(NDRange) Ranges;

enum { LOCAL_SIZES_THAT_DIFFER_MOST = 3 };

// `range` with each local size that divides it, up to `largest_group` work-items. The largest, the
// smallest and one between come first, and then the others from the largest down, as drivers
// prefer.
Ranges local_sizes_of(const NDRange *range, const Profile *profile, size_t largest_group,
                      Arena *arena);
