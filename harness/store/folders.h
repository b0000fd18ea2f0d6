// The findings' folders in OUT. They are the truth: none is ever written over or removed.
#pragma once

#include "harness/store/database.h"

#define SUPERSEDED_FOLDER "superseded"
#define DAMAGED_FOLDER "damaged"

// OUT/PLACE/ID
const char *folders_path(const char *out, const char *place, const char *id, Arena *arena);
// Moves a folder to `to`, or if that is taken to TO.2, TO.3 and so on. Gives that path, or NULL.
const char *folders_move(const char *from, const char *to, Arena *arena, Error *error);
// Reads the folders that it has not read yet. A writer moves damaged ones to OUT/damaged.
void folders_scan(Store *store);
// Whether all that is left of a finding is in OUT/damaged.
bool folders_is_lost(const Store *store, const char *id, Arena *arena);
