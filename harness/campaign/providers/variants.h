// The programs of `fuzz --variants`: those of another provider, and variants of each.
#pragma once

#include "harness/campaign/campaign.h"

enum { VARIANTS_A_PROGRAM = 4 };

typedef struct {
  Provider originals;
  const CampaignOptions *campaign; // For its seed, kernels, pins and first target.
  double start;                    // Set by variants_provider().
} VariantProvider;

Provider variants_provider(VariantProvider *variants);
