// Catches a mistyped option at once, rather than after a night of fuzzing.
#pragma once

#include "harness/campaign/campaign.h"

// Whether the build options are OpenCL's, and some program has each kernel and pinned parameter.
bool request_makes_sense(const CampaignOptions *options, Error *error);
