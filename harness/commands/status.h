// A running campaign on standard error: a live panel in a terminal, and plain lines in a log.
#pragma once

#include "harness/campaign/campaign.h"
#include "harness/triage/docket.h"

typedef struct {
  Arena arena;
  const Baseline *baseline;
  Docket docket;
  size_t bugs, new_bugs;
  bool is_terminal;
  int lines_drawn;
  size_t findings_told;
  double next_time, rate_time;
  uint64_t *compared; // For each target, at `rate_time`,
  double *rates;      // and its cases a second until then.
} StatusDisplay;

// `out` is the campaign's folder, whose findings it groups into bugs as they come.
StatusDisplay status_begin(const char *out, const Baseline *baseline);
// For CampaignOptions.on_progress, with a StatusDisplay as the context.
void status_show(void *context, const Progress *progress);
// Takes the panel off the screen.
void status_end(StatusDisplay *display);
