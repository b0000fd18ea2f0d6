// Declares the functions of a device's extensions that clang does not declare by itself.
#pragma once

#include "oracles/support/model/profile.h"
#include "oracles/support/model/source.h"

#include <stdio.h>

// Writes OpenCL C to put before `source`.
void declarations_write(const Source *source, const Profile *profile, FILE *out);
