// What turns the builder's output into finished code, in this order.
#pragma once

#include "oracles/compiler/code/code.h"

// Makes variables of the temporaries that outlive their block, and drops what nothing uses.
void code_simplify(Code *code, Arena *arena);

// Finds what each instruction and branch depends on, and the roles of the parameters.
void code_trace_dependence(Code *code, Parameter *parameters, size_t parameter_count,
                           Branch *branches, Arena *arena);

// Renumbers the registers, reusing temporaries so that their lanes stay in the cache.
void code_allocate_registers(Code *code, Arena *arena);

// NULL, or the first invariant of code.h that finished `code` breaks.
const char *code_validate(const Code *code, Arena *arena);

// On finished code: sets Block.ends_lock_free_loop.
void code_find_retry_loops(Code *code);

// For Signature.pointer_alignment.
unsigned code_pointer_alignment(const Code *code);
