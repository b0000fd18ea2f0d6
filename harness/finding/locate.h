// Which targets a finding is about, on this machine and today.
#pragma once

#include "harness/finding/finding.h"

typedef LIST(const Target *) Located;

// Remembers each discovery, since one takes a second. Set the first two fields, and zero the rest.
typedef struct Locator {
  const TargetOptions *options;
  Arena *arena;
  LIST(struct Discovery *) discoveries;
  struct Locator *unnamed; // One with no options but the workers, once it is needed.
  bool has_bad_options;    // Then no finding can be located.
} Locator;

// The targets that --icd or --target name. Without those, the first of these that exists: the
// target with the recorded id, from the recorded driver file or among the installed ones; that
// driver on another machine; or other versions of its platform. Only the options' workers are used,
// never the recorded one. The file is loaded only if trust.h allows. Finding none is a result.
bool locate_targets(Locator *locator, const TargetIdentity *recorded, Located *located,
                    Error *error);
// The same for a finding that is about to be run. It fails if trust.h refuses its build options.
bool locate_finding(Locator *locator, const Finding *finding, Located *located, Error *error);
// Whether it is the recorded target, whatever its build options.
bool locate_is_same(const TargetIdentity *recorded, const Target *target);
// Whether both are local, or are far and share their --worker command or their machine's name.
bool locate_is_same_machine(const TargetIdentity *recorded, const Target *target);
// Those that discovery finds, on the options' machines and whatever else they name; NULL on
// failure.
const Targets *locate_all_installed(Locator *locator);
// The installed target with this id, whatever its build options, or NULL.
const Target *locate_installed(Locator *locator, const char *id);
// The recorded variables, driver file and worker that `target` lacks or has otherwise, and the
// variables that only it has; or "".
const char *locate_variable_changes(const TargetIdentity *recorded, const Target *target,
                                    Arena *arena);
