// Lays out an argument's memory, and moves it plainly wherever its route does not.
#include "harness/routes/memory/transfer.h"

#include "harness/routes/views.h"
#include "oracles/support/base/size.h"

enum { LARGEST_TYPE = 128, WHOLE_UNIT = 64 };

// OpenCL API, "Alignment of Application Data Types": that of the parameter's type, and of every
// type through which the kernel accesses it. A size is a multiple of its type's alignment.
static void study_parameters(Plan *plan, Transfer *transfer) {
  const Case *input = plan->delivery.input;
  const Signature *signature = plan->delivery.signature;
  bool is_read_only = !view_is_written(plan->delivery.expectation, transfer->index);
  transfer->alignment = signature->pointer_alignment ? signature->pointer_alignment : LARGEST_TYPE;
  for (size_t i = transfer->index; i < input->argument_count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    if (view_owner(input, i) != transfer->index)
      continue;
    size_t size = parameter->type && parameter->type->size ? parameter->type->size : LARGEST_TYPE;
    transfer->alignment = size_max(transfer->alignment, size_min(size & -size, LARGEST_TYPE));
    transfer->is_constant |= parameter->kind == ARGUMENT_CONSTANT;
    is_read_only &= parameter->is_const || parameter->kind == ARGUMENT_CONSTANT;
  }
  transfer->access = is_read_only && plan_detail(plan, "read-only") ? NAMED(CL_MEM_READ_ONLY)
                                                                    : NAMED(CL_MEM_READ_WRITE);
}

static void lay_out(Plan *plan, Transfer *transfer) {
  size_t own = transfer->argument->size;
  bool may_grow = !transfer->is_constant && own < plan->delivery.profile->max_buffer_bytes / 2;
  size_t extra = may_grow ? plan_detail(plan, "extra") : 0;
  size_t margin = may_grow ? plan_detail(plan, "margin") : 0;
  transfer->before = may_grow ? plan_detail(plan, "origin") * plan->delivery.runtime->alignment : 0;
  transfer->size = own + extra;
  transfer->total = transfer->before + transfer->size;
  if (margin)
    transfer->total = size_round_up(transfer->total + margin, WHOLE_UNIT);
  if (!extra)
    return;
  Term payload = CALL(plan, host_block, NUMBER(transfer->size), NUMBER(0), NUMBER(0));
  CALL(plan, memcpy, payload, transfer->input, NUMBER(own));
  CALL(plan, write_noise, term_at(payload, own), NUMBER(extra), NUMBER(transfer->index));
  transfer->input = payload;
  transfer->output = CALL(plan, host_block, NUMBER(transfer->size), NUMBER(0), NUMBER(0));
}

static const Route *route_for(const Plan *plan, const Transfer *transfer) {
  const Route *route = plan->itinerary.legs[PART_MEMORY].route;
  return transfer->argument->kind != ARGUMENT_IMAGE ? (route ? route : &route_write_read)
         : route && route->takes_images             ? route
                                                    : NULL;
}

Transfer *transfer_load(Plan *plan, size_t index) {
  const Argument *argument = &plan->delivery.input->arguments[index];
  Transfer *transfer = ARENA_NEW(plan->arena, Transfer);
  *transfer = (Transfer){index,
                         argument,
                         .size = argument->size,
                         .total = argument->size,
                         .input = {TERM_INPUT, .index = (uint32_t)index},
                         .output = {TERM_OUTPUT, .index = (uint32_t)index},
                         .filler = plan_filler(plan)};
  plan->chain = index;
  if (argument->kind != ARGUMENT_IMAGE) {
    study_parameters(plan, transfer);
    lay_out(plan, transfer);
  }
  const Route *route = route_for(plan, transfer);
  (route ? route->load : image_load_plainly)(plan, transfer);
  plan->chain = WHOLE_LAUNCH;
  return transfer;
}

void transfer_fetch(Plan *plan, Transfer *transfer) {
  size_t index = transfer->index, own = transfer->argument->size;
  bool is_image = transfer->argument->kind == ARGUMENT_IMAGE;
  if (is_image && !plan->delivery.signature->parameters[index].image_writable)
    return;
  const Route *route = route_for(plan, transfer);
  plan->chain = index;
  (route ? route->fetch : image_fetch_plainly)(plan, transfer);
  if (transfer->size > own) {
    CALL(plan, memcpy, (Term){TERM_OUTPUT, .index = (uint32_t)index}, transfer->output,
         NUMBER(own));
    CALL(plan, expect_same, term_at(transfer->output, own), term_at(transfer->input, own),
         NUMBER(transfer->size - own), term_text("the extra bytes after a buffer's own"));
  }
  // No expectation covers it.
  if (transfer->is_constant && !view_is_written(plan->delivery.expectation, index))
    CALL(plan, expect_same, transfer->output, transfer->input, NUMBER(own),
         term_text("a constant buffer"));
  plan->chain = WHOLE_LAUNCH;
}

void transfer_restore(Plan *plan, Transfer *transfer) {
  plan->chain = transfer->index;
  if (transfer->argument->kind == ARGUMENT_IMAGE) {
    image_restore(plan, transfer);
  } else {
    HostBlock block = plan_block(plan, transfer->argument->size, 0, plan_filler(plan));
    CALL(plan, memcpy, block.at, transfer->input, NUMBER(block.size));
    transfer_write(plan, transfer, 0, block.size, block.at);
  }
  plan->chain = WHOLE_LAUNCH;
}

void transfer_create(Plan *plan, Transfer *transfer, Term flags, Term host) {
  flags = term_either(plan, transfer->access, flags);
  if (plan_detail(plan, "alloc-host"))
    flags = term_either(plan, flags, NAMED(CL_MEM_ALLOC_HOST_PTR));
  transfer->handle = transfer->whole =
      CALL(plan, clCreateBuffer, CONTEXT, flags, NUMBER(transfer->total), host);
  if (!transfer->before && plan->itinerary.legs[PART_MEMORY].route != &route_sub_buffer)
    return;
  // With flags of 0 it inherits its parent's.
  transfer->handle = CALL(plan, clCreateSubBuffer, transfer->whole,
                          plan_detail(plan, "own-flags") ? transfer->access : NUMBER(0),
                          NAMED(CL_BUFFER_CREATE_TYPE_REGION),
                          term_sizes(plan, (size_t[]){transfer->before, transfer->size}, 2));
}

HostBlock transfer_block(Plan *plan, const Transfer *transfer, size_t skew, bool has_payload) {
  HostBlock block = plan_block(plan, transfer->total, skew, transfer->filler);
  if (has_payload)
    CALL(plan, memcpy, term_at(block.at, transfer->before), transfer->input,
         NUMBER(transfer->size));
  return block;
}

void transfer_write(Plan *plan, const Transfer *transfer, size_t offset, size_t size, Term from) {
  if (transfer->is_svm)
    COMMAND(plan, clEnqueueSVMMemcpy, plan_blocking(plan), term_at(transfer->handle, offset), from,
            NUMBER(size));
  else
    COMMAND(plan, clEnqueueWriteBuffer, transfer->handle, plan_blocking(plan), NUMBER(offset),
            NUMBER(size), from);
}

void transfer_read(Plan *plan, const Transfer *transfer, size_t offset, size_t size, Term to) {
  if (transfer->is_svm)
    COMMAND(plan, clEnqueueSVMMemcpy, plan_blocking(plan), to, term_at(transfer->handle, offset),
            NUMBER(size));
  else
    COMMAND(plan, clEnqueueReadBuffer, transfer->handle, plan_blocking(plan), NUMBER(offset),
            NUMBER(size), to);
}

Term transfer_map(Plan *plan, const Transfer *transfer, Term flags, size_t offset, size_t size) {
  if (!transfer->is_svm)
    return COMMAND(plan, clEnqueueMapBuffer, transfer->handle, plan_blocking(plan), flags,
                   NUMBER(offset), NUMBER(size));
  Term mapping = term_at(transfer->handle, offset);
  COMMAND(plan, clEnqueueSVMMap, plan_blocking(plan), flags, mapping, NUMBER(size));
  return mapping;
}

void transfer_unmap(Plan *plan, const Transfer *transfer, Term mapping) {
  if (transfer->is_svm)
    COMMAND(plan, clEnqueueSVMUnmap, mapping);
  else
    COMMAND(plan, clEnqueueUnmapMemObject, transfer->handle, mapping);
}

void transfer_write_all(Plan *plan, Transfer *transfer, HostBlock block) {
  if (!transfer->whole.index)
    transfer_create(plan, transfer, NUMBER(0), NOTHING);
  transfer_write(plan, &(Transfer){.is_svm = transfer->is_svm, .handle = transfer->whole}, 0,
                 block.size, block.at);
}

HostBlock transfer_read_all(Plan *plan, const Transfer *transfer) {
  HostBlock block = plan_block(plan, transfer->total, 0, plan_filler(plan));
  transfer_read(plan, &(Transfer){.is_svm = transfer->is_svm, .handle = transfer->whole}, 0,
                block.size, block.at);
  plan_wait(plan);
  return block;
}

void transfer_check_around(Plan *plan, const Transfer *transfer, HostBlock block) {
  size_t end = transfer->before + transfer->size;
  if (plan_detail(plan, "unguarded"))
    return;
  if (transfer->before)
    CALL(plan, expect_filler, block.at, NUMBER(transfer->before), transfer->filler,
         term_text("the device's memory before a buffer"));
  if (end < transfer->total)
    CALL(plan, expect_filler, term_at(block.at, end), NUMBER(transfer->total - end),
         transfer->filler, term_text("the margin at a buffer's end"));
}

bool transfer_begin_load(Plan *plan, Transfer *transfer) {
  bool is_routed = plan_detail(plan, "in");
  transfer_write_all(plan, transfer, transfer_block(plan, transfer, 0, !is_routed));
  return is_routed;
}

void transfer_fetch_plainly(Plan *plan, Transfer *transfer) {
  HostBlock block = transfer_read_all(plan, transfer);
  CALL(plan, memcpy, transfer->output, term_at(block.at, transfer->before), NUMBER(transfer->size));
  transfer_check_around(plan, transfer, block);
}

bool transfer_begin_fetch(Plan *plan, Transfer *transfer) {
  bool is_routed = plan_detail(plan, "out");
  if (!is_routed)
    transfer_fetch_plainly(plan, transfer);
  return is_routed;
}

void transfer_end_fetch(Plan *plan, Transfer *transfer) {
  if (transfer->total > transfer->size)
    transfer_check_around(plan, transfer, transfer_read_all(plan, transfer));
}

Term staging_create(Plan *plan, HostBlock block) {
  Transfer staging = {.handle = CALL(plan, clCreateBuffer, CONTEXT, NAMED(CL_MEM_READ_WRITE),
                                     NUMBER(block.size), NOTHING)};
  transfer_write(plan, &staging, 0, block.size, block.at);
  return staging.handle;
}

void staging_read(Plan *plan, Term staging, HostBlock block) {
  transfer_read(plan, &(Transfer){.handle = staging}, 0, block.size, block.at);
}

void block_expect_filler(Plan *plan, HostBlock block, const char *what) {
  CALL(plan, expect_filler, block.at, NUMBER(block.size), block.filler, term_text(what));
}

// Splits the piece that has this byte inside it.
static void cut_at(Pieces *pieces, size_t offset) {
  for (struct Piece *piece = pieces->items; piece < pieces->items + pieces->count; piece++)
    if (offset > piece->offset && offset < piece->offset + piece->size) {
      size_t after = (size_t)(pieces->items + pieces->count++ - piece);
      memmove(piece + 1, piece, after * sizeof *piece);
      piece->size = offset - piece->offset;
      piece[1] = (struct Piece){offset, piece[1].size - piece->size};
      return;
    }
}

Pieces transfer_pieces(const Plan *plan, size_t size) {
  Pieces pieces = {{{0, size}}, 1};
  Random random = plan_random(plan, "shuffle");
  cut_at(&pieces, plan_detail(plan, "cut") % size);
  for (uint32_t i = 0; i < plan_detail(plan, "pieces"); i++) {
    size_t offset = random_below(&random, size);
    size_t unit = random_chance(&random, 40) ? (size_t)4 << random_below(&random, 11) : 1;
    cut_at(&pieces, offset >= unit ? offset / unit * unit : offset);
  }
  for (size_t i = pieces.count; plan_detail(plan, "shuffle") && i > 1; i--) {
    struct Piece *other = &pieces.items[random_below(&random, i)], last = pieces.items[i - 1];
    pieces.items[i - 1] = *other;
    *other = last;
  }
  return pieces;
}
