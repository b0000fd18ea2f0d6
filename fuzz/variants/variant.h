// Metamorphic variants: other programs that give the same results for chosen cases. Code that the
// cases never reach is pruned or made hostile (equivalence modulo inputs), hostile code is added
// where nothing can reach it, and arguments become constants.
#pragma once

#include "oracles/machine/oracle.h"

// A defined case of one kernel, with a local size.
typedef struct {
  const Kernel *kernel;
  const Case *input;
} Witness;

typedef struct {
  const Source *source; // From variant_layout().
  const Profile *profile;
  const char *options;
  OracleOptions oracle;
  const Witness *witnesses; // At most one for each kernel of that source.
  size_t witness_count;
} VariantBase;

// The same program, with a statement a line and braces around every branch.
Source variant_layout(const Source *source, Arena *arena);
// False if no variant came of it. The oracle has shown that the witnesses expect the same of it.
bool variant_make(const VariantBase *base, uint64_t seed, Arena *arena, Source *variant);
