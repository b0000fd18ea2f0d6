// What the routes of memory share. A route's `load` makes one argument's memory and fills it, and
// its `fetch` brings the results back.
//
// A buffer is laid out as
//
//     | before | the case's bytes | extra noise | margin |
//              |<-------- the payload --------->|
//
// The noise takes the same way as the case's bytes, and gives the commands any size. The rest holds
// a filler that nothing may change. So does the payload at first, so that a lost byte shows.
#pragma once

#include "harness/routes/plan.h"

struct Transfer {
  size_t index; // Of the argument.
  const Argument *argument;
  size_t before, size, total; // `size` is the payload's.
  size_t alignment;           // The least that the kernel's pointers to it may have.
  bool is_constant;           // Its size is limited.
  Term access;                // CL_MEM_READ_WRITE or the like.
  Term input, output;         // The payload on the host, before and after.
  Term filler;
  bool is_svm;
  Term whole, handle; // All of the memory; and what begins at the payload, as the kernel gets it.
  Term home;          // With CL_MEM_USE_HOST_PTR, the payload in the host memory of that.
};

// Details that most routes have: the directions in which the route is taken, and the layout.
#define DIRECTION_DETAILS {"in", 1, 70}, {"out", 1, 70}
#define LAYOUT_DETAILS                                                                             \
  {"extra", 300000, 50}, {"margin", 4096, 50}, {"read-only", 1, 30}, {"non-blocking", 1, 40}
// Those of transfer_pieces().
#define PIECE_DETAILS {"cut", 300000, 50}, {"pieces", 5, 50}, {"shuffle", 1000, 60}
// The buffer is a sub-buffer, so many times the device's alignment into its parent.
#define ORIGIN_DETAIL(percent) {"origin", 40, percent}

// Both are for any argument that has memory of its own, and take the itinerary's route.
Transfer *transfer_load(Plan *plan, size_t index);
void transfer_fetch(Plan *plan, Transfer *transfer);
// Writes the first contents again, plainly.
void transfer_restore(Plan *plan, Transfer *transfer);

// Sets `whole` and `handle`. `flags` is added to the access flags, and `host` may be NOTHING.
void transfer_create(Plan *plan, Transfer *transfer, Term flags, Term host);
// Host memory for all of the buffer: the filler, with the payload in its place or without.
HostBlock transfer_block(Plan *plan, const Transfer *transfer, size_t skew, bool has_payload);
// One command for all of the buffer. The first creates it, unless it is there.
void transfer_write_all(Plan *plan, Transfer *transfer, HostBlock block);
HostBlock transfer_read_all(Plan *plan, const Transfer *transfer);
// Checks the bytes around the payload, in a block of all of the buffer that the host has waited
// for.
void transfer_check_around(Plan *plan, const Transfer *transfer, HostBlock block);

// Without the detail "in", this loads the buffer plainly and gives false. With it, it leaves the
// filler everywhere, for the route to bring the payload.
bool transfer_begin_load(Plan *plan, Transfer *transfer);
// Without the detail "out", this fetches the buffer plainly and gives false.
bool transfer_begin_fetch(Plan *plan, Transfer *transfer);
// Once a route has fetched the payload by itself, checks the rest.
void transfer_end_fetch(Plan *plan, Transfer *transfer);
void transfer_fetch_plainly(Plan *plan, Transfer *transfer);

// Commands on the payload, for buffers and shared virtual memory alike.
void transfer_write(Plan *plan, const Transfer *transfer, size_t offset, size_t size, Term from);
void transfer_read(Plan *plan, const Transfer *transfer, size_t offset, size_t size, Term to);
Term transfer_map(Plan *plan, const Transfer *transfer, Term flags, size_t offset, size_t size);
void transfer_unmap(Plan *plan, const Transfer *transfer, Term mapping);

// A buffer that begins as a copy of `block`, and reading it back into that.
Term staging_create(Plan *plan, HostBlock block);
void staging_read(Plan *plan, Term staging, HostBlock block);
// Checks that a block, from which the host has erased what it took, has only its filler.
void block_expect_filler(Plan *plan, HostBlock block, const char *what);

enum { MOST_PIECES = 8 };
typedef struct {
  struct Piece {
    size_t offset, size;
  } items[MOST_PIECES];
  size_t count;
} Pieces;

// Cuts `size` bytes into pieces, in the order in which they are to be sent.
Pieces transfer_pieces(const Plan *plan, size_t size);

// The pattern of a fill, in bytes, from the detail "pattern".
size_t fill_period(const Plan *plan);

// Images that no route takes.
void image_load_plainly(Plan *plan, Transfer *transfer);
void image_fetch_plainly(Plan *plan, Transfer *transfer);
void image_restore(Plan *plan, Transfer *transfer);
