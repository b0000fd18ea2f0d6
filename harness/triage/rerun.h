// Runs a suspect again: in fresh workers, with the usual cures, and on the other targets.
#pragma once

#include "harness/triage/triage.h"

typedef struct {
  // The first failure in a fresh worker; or else a pass, or a skip if the machine was in trouble.
  Observation observation;
  unsigned attempts, reproductions;
  size_t history; // How many of the cases before it the failure needs.
} Confirmation;

typedef LIST(Trial) Trials;

Confirmation rerun_to_confirm(const Triage *triage, const Suspect *suspect, Arena *arena);
void rerun_with_cures(const Triage *triage, const Suspect *suspect, size_t history, Trials *trials,
                      Arena *arena);
void rerun_elsewhere(const Triage *triage, const Suspect *suspect, Trials *trials, Arena *arena);
