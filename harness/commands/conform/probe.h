// A probe is one overload of one built-in under test. Its kernel applies it to one set of operands
// in each work-item. Many probes share a kernel, since building is what a driver is slow at.
#pragma once

#include "oracles/semantics/builtins/table.h"
#include "oracles/support/model/case.h"
#include "oracles/support/model/source.h"

enum { PROBE_ITEMS = 512, PROBE_GROUP = 32 }; // Work-items in a round, and in a group.

typedef struct {
  const BuiltinCall *call;
  const char *space; // The address space of its pointer parameter, or NULL.
  uint64_t seed;
} Probe;

typedef LIST(Probe) Probes;

// Adds a probe for each overload of `builtin`, and each address space.
void probes_add(Probes *probes, const Builtin *builtin, uint64_t seed, Arena *arena);
// Such as "frexp(float4, global int4 *)".
char *probe_name(const Probe *probe, Arena *arena);
// What the device lacks to run the probe, or NULL.
const char *probe_lacks(const Probe *probe, const Profile *profile);
// The build options that the probe needs on the device.
const char *probe_options(const Probe *probe, const Profile *profile);

// A probe has one array for each parameter and, after those, one for the result.
enum { PROBE_MAX_ARRAYS = BUILTIN_MAX_PARAMETERS + 1 };
typedef struct {
  Scalar scalar;
  unsigned width;
  size_t stride; // Bytes from one work-item's value to the next.
  bool is_output;
} ProbeArray;
size_t probe_arrays(const Probe *probe, ProbeArray arrays[PROBE_MAX_ARRAYS]);

// A kernel with probes of one function. With one probe, each array is an argument, as a person
// would write it. With more, the arrays lie in one buffer for the inputs and one for the outputs.
typedef struct {
  const Probe *const *probes;
  size_t probe_count;
  Source source;
  Signature signature;
  struct ArrayPlace {
    size_t argument, offset;
  } (*places)[PROBE_MAX_ARRAYS];
  size_t sizes[PROBE_MAX_ARRAYS]; // Of each argument, for PROBE_ITEMS work-items.
} ProbeKernel;

ProbeKernel probe_kernel(const Probe *const *probes, size_t count, Arena *arena);
// The launch for `count` work-items of a round, from `first` on. Fewer than PROBE_ITEMS are for a
// kernel of one probe.
Case *probe_case(const ProbeKernel *kernel, uint64_t round, size_t first, size_t count,
                 Arena *arena);
