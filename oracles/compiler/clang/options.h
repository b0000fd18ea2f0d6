// OpenCL's build options, sorted into what clang must see and what changes the float rules.
#pragma once

#include "oracles/semantics/numeric/float_mode.h"

typedef struct {
  unsigned c_version;
  bool uniform_groups; // -cl-uniform-work-group-size
  FloatMode mode;
  Strings for_clang;
  const char *lacking; // A version or an option that the device does not offer, or NULL.
  const char *quoted;  // An option whose quotes drivers read in different ways, or NULL.
  const char
      *vendors; // An option that changes no result, and that a driver need not know; or NULL.
} BuildOptions;

// `text` may be NULL.
bool options_parse(const char *text, const Profile *profile, Arena *arena, BuildOptions *options,
                   Error *error);
