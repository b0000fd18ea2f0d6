// OUT/index.html: a campaign as one page that needs no other file and no network.
#pragma once

#include "harness/store/store.h"
#include "harness/triage/bugs.h"

// Keeps the matrix of a `conform` summary in OUT, for the page.
bool page_keep_conformance(const char *out, const json_t *summary, Error *error);
// Gives the page's path, or NULL. `baseline` says which bugs are known or fixed.
const char *page_write(Store *store, const Baseline *baseline, Arena *arena, Error *error);
// The table that was kept, or an empty list. The caller releases it.
json_t *page_read_conformance(const char *out);
