// Keeps a failure of one given case as a finding, for the commands that run no campaign.
#pragma once

#include "harness/campaign/intake.h"

// `path` names the case in the campaign. Otherwise as intake_failure().
bool keep_failure(const Intake *intake, const char *path, Suspect suspect, Arena *arena,
                  const char **id, Error *error);
