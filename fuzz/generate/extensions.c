// Generates calls of what OpenCL C 3.1 and extensions add. A kernel takes one extension, so that it
// can stand inside an #if for it.
#include "fuzz/generate/state.h"

#include "oracles/support/base/text.h"

// In a call, $ is any value of its type, # is any uint, ! is a uint that the work-group agrees on,
// and ? is a condition.
typedef struct {
  const char *text;
  Scalar scalar;     // Of $ and of the result; SCALAR_COUNT for any integer type.
  bool is_for_teams; // All of the sub-group must make the call together.
} ExtensionCall;

#define ANY_INTEGER SCALAR_COUNT
#define AN_ID " % get_sub_group_size()"

// The functions of sub-groups are kept out of divergent code, where no specification says exactly
// which work-items are active. The choices between {} are taken at random.
static const struct {
  const char *macro;
  ExtensionCall calls[4];
} extensions[] = {
    {"cl_khr_extended_bit_ops",
     {{"bit_reverse($)", ANY_INTEGER, false},
      {"bitfield_insert($, $, # % 4, # % 5)", ANY_INTEGER, false},
      {"bitfield_extract_unsigned($, # % 16, # % 17)", SCALAR_UINT, false},
      {"bitfield_extract_signed($, # % 16, # % 17)", SCALAR_INT, false}}},
    {"__opencl_c_integer_dot_product_input_4x8bit_packed",
     {{"dot_4x8packed_{ss,su,us}_int(#, #)", SCALAR_INT, false},
      {"dot_acc_sat_4x8packed_{ss,su,us}_int(#, #, $)", SCALAR_INT, false},
      {"dot_acc_sat_4x8packed_uu_uint(#, #, $)", SCALAR_UINT, false}}},
    {"cl_khr_subgroup_extended_types",
     {{"sub_group_broadcast($, !" AN_ID ")", ANY_INTEGER, true},
      {"sub_group_{reduce,scan_inclusive,scan_exclusive}_{min,max}($)", ANY_INTEGER, true},
      {"sub_group_{reduce,scan_inclusive,scan_exclusive}_add($)", SCALAR_UCHAR, true}}},
    {"cl_khr_subgroup_shuffle",
     {{"sub_group_shuffle($, #" AN_ID ")", ANY_INTEGER, true},
      {"sub_group_shuffle_xor($, get_sub_group_local_id() ^ #" AN_ID ")", ANY_INTEGER, true}}},
    {"cl_khr_subgroup_shuffle_relative",
     {{"sub_group_shuffle_up($, min(# % 4, get_sub_group_local_id()))", ANY_INTEGER, true},
      {"sub_group_shuffle_down($, # % (get_sub_group_size() - get_sub_group_local_id()))",
       ANY_INTEGER, true}}},
    {"cl_khr_subgroup_rotate",
     {{"sub_group_rotate($, (int)(! % 8))", ANY_INTEGER, true},
      {"sub_group_clustered_rotate($, (int)(! % 8), {1,2,4})", ANY_INTEGER, true}}},
    {"cl_khr_subgroup_ballot",
     {{"sub_group_ballot(?).x", SCALAR_UINT, true},
      {"sub_group_ballot_{bit_count,inclusive_scan,exclusive_scan}(sub_group_ballot(?))",
       SCALAR_UINT, true},
      {"sub_group_broadcast_first($)", ANY_INTEGER, true},
      {"get_sub_group_{eq,ge,gt,le,lt}_mask().x ^ $", SCALAR_UINT, true}}},
    {"cl_khr_subgroup_non_uniform_vote",
     {{"sub_group_elect() != 0", SCALAR_INT, true},
      {"sub_group_non_uniform_{all,any}(?) != 0", SCALAR_INT, true},
      {"sub_group_non_uniform_all_equal($) != 0", SCALAR_INT, true}}},
    {"cl_khr_subgroup_non_uniform_arithmetic",
     {{"sub_group_non_uniform_{reduce,scan_inclusive,scan_exclusive}_{min,max,and,or,xor}($)",
       ANY_INTEGER, true},
      {"sub_group_non_uniform_{reduce,scan_inclusive,scan_exclusive}_{add,mul}($)", SCALAR_UINT,
       true},
      {"sub_group_non_uniform_reduce_logical_{and,or,xor}(?) != 0", SCALAR_INT, true}}},
    {"cl_khr_subgroup_clustered_reduce",
     {{"sub_group_clustered_reduce_{min,max,and,or,xor}($, {1,2,4})", ANY_INTEGER, true},
      {"sub_group_clustered_reduce_{add,mul}($, {2,4})", SCALAR_UINT, true}}},
    {"cl_intel_subgroups",
     {{"intel_sub_group_shuffle($, #" AN_ID ")", SCALAR_INT, true},
      {"intel_sub_group_shuffle_{up,down}($, $, #" AN_ID ")", SCALAR_UINT, true}}},
    {"__clang__", {{"__builtin_{add,sub,mul}_overflow($, $, &", ANY_INTEGER, false}}},
    {"__opencl_c_ext_fp32_global_atomic_add", {{0}}},
    {"__clang__",
     {{"__builtin_{popcount,bswap32,bitreverse32}($)", SCALAR_UINT, false},
      {"__builtin_{clz,ctz}($ | {1,256,0x80000000})", SCALAR_UINT, false},
      {"__builtin_{align_up,align_down,is_aligned}($, {2,16,256})", SCALAR_UINT, false},
      {"(int)__builtin_{fabsf,floorf,ceilf,rintf,roundf}((float)($ % 4096) * 0.25f)", SCALAR_INT,
       false}}},
    {"__OPENCL_VERSION__",
     {{"printf(\"%{d,+d,12d,.5d,hhd,hd}\\n\", $)", SCALAR_INT, false},
      {"printf(\"%{u,x,08X,o} %{u,-6u}\\n\", $, # % 1000)", SCALAR_UINT, false},
      {"printf(\"%{+,6}v2hld\\n\", (int2)($, $))", SCALAR_INT, false},
      {"printf(\"%{f,.3f,e,g}\\n\", (float)($ % 256) * 0.125f)", SCALAR_INT, false}}},
};

const char *extension_macro(unsigned extension) {
  return extensions[extension].macro;
}

unsigned extension_count(void) {
  return COUNT_OF(extensions);
}

// One of the words between the commas that follow `*at`, which moves to the closing brace.
static const char *choose_word(Generator *generator, const char **at) {
  size_t length = strcspn(*at + 1, "}");
  Strings words =
      text_split(arena_string(generator->arena, *at + 1, length), ",", generator->arena);
  *at += length + 1;
  return words.items[below(generator, words.count)];
}

static const char *operand(Generator *generator, char sign, ValueType type) {
  if (sign == '?')
    return bare(generator, condition(generator, false, 1));
  Promise wanted = promise_any(sign == '$' ? type : TYPE_UINT);
  wanted.is_uniform = sign == '!';
  return TEXT(generator, "(%s)(%s)", type_name(generator, wanted.type),
              bare(generator, expression(generator, wanted, 1)));
}

static const char *fill_in(Generator *generator, const char *call, ValueType type) {
  const char *text = "";
  for (const char *at = call; *at; at++) {
    bool is_negation = at[0] == '!' && at[1] == '=';
    const char *piece = *at == '{' ? choose_word(generator, &at)
                        : strchr("$#!?", *at) && !is_negation
                            ? operand(generator, *at, type)
                            : arena_string(generator->arena, at, 1);
    text = TEXT(generator, "%s%s", text, piece);
  }
  return text;
}

// Small whole numbers have one sum in any order, as long as the cell's own value is tame.
static bool float_atomic(Generator *generator) {
  if (!parameters_have_room(generator))
    return false;
  const char *value = full_expression(generator, promise_small(TYPE_INT, 6, false));
  const char *cells = parameter_add(generator, "global float *", "cells");
  // A cell is shared only within a work-group, which is as far as every device's atomics reach.
  const char *index = generator->dimensions > 1
                          ? "gid"
                          : TEXT(generator, "get_group_id(0) * 8 + (%s)",
                                 bare(generator, index_below(generator, 8, false)));
  emit(generator,
       "atomic_fetch_%s_explicit((global atomic_float *)&%s[%s], "
       "(float)(%s), memory_order_relaxed, memory_scope_work_group);",
       PICK(generator, "add", "sub"), cells, index, value);
  return true;
}

bool extension_call(Generator *generator) {
  // It stays unused, so that under OpenCL C 3.1 the search can give it no bytes.
  if (chance(generator, 4) && parameters_have_room(generator))
    parameter_add(generator, "local int *", "spare");
  const ExtensionCall *calls = extensions[generator->extension].calls;
  size_t count = 0;
  while (count < COUNT_OF(extensions->calls) && calls[count].text)
    count++;
  if (!count)
    return float_atomic(generator);
  const ExtensionCall *call = &calls[below(generator, count)];
  if (call->is_for_teams && (!generator->function->is_converged || generator->function->is_dead))
    return false;
  ValueType type = {call->scalar == ANY_INTEGER ? palette_type(generator).scalar : call->scalar, 1};
  type = type_is_float(type) ? TYPE_UINT : type;
  if (!strncmp(call->text, "printf",
               strlen("printf"))) { // Few print, so that all of it is checked.
    unsigned printers = chance(generator, 70) ? 1 : 3;
    emit(generator, "if (get_global_id(0) < %u) %s;", printers,
         fill_in(generator, call->text, type));
    return true;
  }
  if (strchr(call->text, '&')) { // It stores a second result.
    const char *result = fresh_name(generator, "r");
    emit(generator, "%s %s;", type_name(generator, type), result);
    const char *opening = fill_in(generator, call->text, type);
    place_declare(generator, promise_any(type),
                  TEXT(generator, "%s%s) ? ~%s : %s", opening, result, result, result));
    return true;
  }
  place_declare(generator, promise_any(type), fill_in(generator, call->text, type));
  return true;
}
