// Chooses the *shape* of a case, which is its NDRange, and keeps it legal. The rounds of a search
// follow a fixed list of styles of local size, so that a few rounds see every kind of shape.
#pragma once

#include "fuzz/search/choice.h"
#include "fuzz/search/space.h"

// The shape for round `round` of a search.
NDRange shape_choose(const Space *space, uint64_t round, Random *random);
// Other numbers of groups for the same local size, with about `work_items` in all at most.
void shape_choose_groups(const Space *space, NDRange *range, size_t work_items, Random *random);
void shape_choose_offset(NDRange *range, Random *random);
// A local size for which a kernel may have been written: a power of two, or a constant of its
// source.
void shape_choose_usual_group(const Space *space, NDRange *range, Random *random);
// Drops groups until there are at most `usual` work-items or two groups, and then shrinks the group
// until there are at most `most`.
void shape_limit(const Space *space, NDRange *range, size_t usual, size_t most);
// Makes any `range` a legal one, that keeps to the pins and to reqd_work_group_size.
void shape_conform(const Space *space, NDRange *range);

// Where the local size is left to the driver, these take it to be 1.
size_t shape_local(const NDRange *range, unsigned axis);
size_t shape_group_size(const NDRange *range);
size_t shape_groups(const NDRange *range, unsigned axis);

bool shape_equal(const NDRange *left, const NDRange *right);
bool shape_has_offset(const NDRange *range);
// Whether a driver that has compiled for one shape need not compile again for the other. PoCL
// specialises on the local size, even if it chose that itself, and on whether there is an offset.
bool shape_shares_build(const NDRange *left, const NDRange *right);

enum { USUAL_WORK_ITEMS = 256, SHAPE_PLAN_LENGTH = 17 };
