// Modules for tests, from SPIR-V assembly.
#pragma once

#include "tests/support/fixture.h"

// Writes NAME.spv in the fixture's folder, and gives its path. Skips the test without spirv-as.
const char *assemble(Fixture *fixture, const char *name, const char *assembly);
// A module whose kernel `k(global uint *out, uint a, uint b)` stores the %r that `body` computes.
// `annotations` and `declarations` go into their sections.
const char *module_around(Fixture *fixture, const char *annotations, const char *declarations,
                          const char *body);
