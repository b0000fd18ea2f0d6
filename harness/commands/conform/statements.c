// Each row has the statement that tests it, which brings its operands into the function's domain.
// In a statement, $F is the function's name, $T is gentype, $S its scalar, and $N its width.
#include "harness/commands/conform/statements.h"

enum { DIVERGES = 1 };

#define OF(scalar) (1U << SCALAR_##scalar)
#define NARROW (OF(CHAR) | OF(UCHAR) | OF(SHORT) | OF(USHORT))
#define WORDS (OF(INT) | OF(UINT) | OF(LONG) | OF(ULONG))
#define FLOATS (OF(HALF) | OF(FLOAT) | OF(DOUBLE))
#define INTEGERS (NARROW | WORDS)
#define NUMBERS (INTEGERS | FLOATS)
#define ONE (1U << 1)
#define UP_TO_8 (ONE | 1U << 2 | 1U << 4 | 1U << 8)
#define VECTORS (1U << 2 | 1U << 3 | 1U << 4 | 1U << 8 | 1U << 16)

#define ROW(function, needs, overloads, types, sizes, text, ...)                                   \
  {.name = function,                                                                               \
   .extension = needs,                                                                             \
   .forms = overloads,                                                                             \
   .scalars = types,                                                                               \
   .widths = sizes,                                                                                \
   .syntax = SYNTAX_STATEMENT,                                                                     \
   .statement = text,                                                                              \
   __VA_ARGS__}
// A function that need not be met by all of a sub-group is also tried in a branch, for one type.
#define ANYWHERE(function, needs, overloads, types, text)                                          \
  ROW(function, needs, overloads, types, ONE, text, ),                                             \
      ROW(function, needs, overloads,                                                              \
          (types) & OF(UINT) ? OF(UINT) : (types) & (OF(INT) | OF(FLOAT)), ONE, text,              \
          .variant = DIVERGES)
#define EVERYWHERE(function, needs, overloads, types, text)                                        \
  ROW(function, needs, overloads, types, ONE, text, )

#define CORE "__opencl_c_subgroups"
#define KHR(name) "cl_khr_subgroup_" name
#define INTEL(name) "cl_intel_subgroups" name

#define SHARED(array) array "[i - get_local_id(0)]" // The same in all of a work-group.
#define AN_ID(number) number " % get_sub_group_size()"
#define CLUSTER "sizeof($S) < 4 ? 2 : 4"
#define MOSTLY "(x[i] % 16 != 0) * x[i] ^ (i & 64 ? x[i] : 0)" // True, or in some groups false.

// Float operands are small, so that the order of combining them matters little.
#define SUMMAND "($T)(x[i] % 64)"
#define FACTOR "(x[i] % 8 ? ($T)(x[i] & 8 ? -1 : 1) : x[i] & 8 ? ($T)1.5f : ($T)0.5f)"
#define SUMS(KIND, prefix, needs, integers, floats, rest)                                          \
  KIND(prefix "add", needs, "g=g", integers, "out[i] = $F(x[i]" rest ");"),                        \
      KIND(prefix "min", needs, "g=g", integers, "out[i] = $F(x[i]" rest ");"),                    \
      KIND(prefix "max", needs, "g=g", integers, "out[i] = $F(x[i]" rest ");"),                    \
      KIND(prefix "add", needs, "g=n", floats, "out[i] = $F(" SUMMAND rest ");"),                  \
      KIND(prefix "min", needs, "g=n", floats, "out[i] = $F(" SUMMAND rest ");"),                  \
      KIND(prefix "max", needs, "g=n", floats, "out[i] = $F(" SUMMAND rest ");")
#define SCANS(prefix, needs, integers, floats)                                                     \
  SUMS(EVERYWHERE, prefix "reduce_", needs, integers, floats, ""),                                 \
      SUMS(EVERYWHERE, prefix "scan_inclusive_", needs, integers, floats, ""),                     \
      SUMS(EVERYWHERE, prefix "scan_exclusive_", needs, integers, floats, "")
#define LOGICAL(function, needs, rest)                                                             \
  ANYWHERE(function, needs, "I=g", OF(INT), "out[i] = $F(" MOSTLY rest ") != 0;")
#define ARITHMETIC(prefix, needs, rest)                                                            \
  SUMS(ANYWHERE, prefix, needs, INTEGERS, FLOATS, rest),                                           \
      ANYWHERE(prefix "mul", needs, "g=g", INTEGERS, "out[i] = $F(($T)(x[i] | 1)" rest ");"),      \
      ANYWHERE(prefix "mul", needs, "g=n", FLOATS, "out[i] = $F(" FACTOR rest ");"),               \
      ANYWHERE(prefix "and", needs, "g=g", INTEGERS,                                               \
               "out[i] = $F(($T)(x[i] | " SHARED("x") ")" rest ");"),                              \
      ANYWHERE(prefix "or", needs, "g=g", INTEGERS,                                                \
               "out[i] = $F(($T)(x[i] & " SHARED("x") ")" rest ");"),                              \
      ANYWHERE(prefix "xor", needs, "g=g", INTEGERS, "out[i] = $F(x[i]" rest ");"),                \
      LOGICAL(prefix "logical_and", needs, rest), LOGICAL(prefix "logical_or", needs, rest),       \
      LOGICAL(prefix "logical_xor", needs, rest)

#define BROADCAST "out[i] = $F(x[i], " AN_ID(SHARED("y")) ");"
#define SHUFFLE "out[i] = $F(x[i], " AN_ID("y[i]") ");"
#define BALLOT(function, overloads, text)                                                          \
  ROW(function, KHR("ballot"), overloads, OF(UINT), 1U << 4, text, )
#define MASK(function) BALLOT(function, "g=s", "out[i] = $F();")
#define INTEL_SHUFFLES(needs, types, sizes)                                                        \
  ROW("intel_sub_group_shuffle", needs, "g=gU", types, sizes, SHUFFLE, ),                          \
      ROW("intel_sub_group_shuffle_xor", needs, "g=gU", types, sizes, SHUFFLE, ),                  \
      ROW("intel_sub_group_shuffle_up", needs, "g=ggU", types, sizes,                              \
          "out[i] = $F(x[i], y[i], " AN_ID("z[i]") ");", ),                                        \
      ROW("intel_sub_group_shuffle_down", needs, "g=ggU", types, sizes,                            \
          "out[i] = $F(x[i], y[i], " AN_ID("z[i]") ");", )
// A block begins where a work-group's elements do, since those are aligned enough for any type.
#define BLOCKS(suffix, needs, type)                                                                \
  ROW("intel_sub_group_block_read" suffix, needs, "g=g", OF(type), UP_TO_8,                        \
      "out[i] = $F$N((global const $S *)&" SHARED("x") ");", ),                                    \
      ROW("intel_sub_group_block_write" suffix, needs, "g=g", OF(type), UP_TO_8,                   \
          "if (!get_sub_group_id()) $F$N((global $S *)&" SHARED("out") ", x[i]);", )

// Four work-items share a word, and each of the others has one of its own.
#define IN_GROUP ", memory_order_relaxed, memory_scope_work_group)"
#define FLOAT_ATOMIC(function, kind, type, bits)                                                   \
  EVERYWHERE(function, "__opencl_c_ext_fp" bits "_global_atomic_" kind, "g=n", OF(type),           \
             "out[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE); "                                         \
             "$F((global atomic_$T *)&out[i & 16 ? i & ~3 : i], " SUMMAND IN_GROUP ";")
#define HALF_ATOMIC(function, text)                                                                \
  EVERYWHERE(function, "__opencl_c_ext_fp16_global_atomic_load_store", "g=n", OF(HALF),            \
             "global atomic_half *p = (global atomic_half *)&out[i]; out[i] = " SUMMAND "; " text)
#define FLOAT_ATOMICS(function, kind)                                                              \
  FLOAT_ATOMIC(function, kind, HALF, "16"), FLOAT_ATOMIC(function, kind, FLOAT, "32"),             \
      FLOAT_ATOMIC(function, kind, DOUBLE, "64")

#define CHECKED(function)                                                                          \
  EVERYWHERE(function, NULL, "g=gg", INTEGERS, "$T r; out[i] = $F(x[i], y[i], &r) ? ~r : r;")

// clang's functions for maths have the C library's names: with an f for float.
#define CLANG_MATHS(function, overloads, operands)                                                 \
  EVERYWHERE("__builtin_" function "f", NULL, overloads, OF(FLOAT), "out[i] = $F(" operands ");"), \
      EVERYWHERE("__builtin_" function, NULL, overloads, OF(DOUBLE), "out[i] = $F(" operands ");")
#define CLANG_TEST(function)                                                                       \
  EVERYWHERE("__builtin_" function, NULL, "I=g", OF(FLOAT) | OF(DOUBLE), "out[i] = $F(x[i]) != 0;")
#define CLANG_BITS(function, for_long, overloads, operands)                                        \
  EVERYWHERE("__builtin_" function, NULL, overloads, OF(UINT), "out[i] = $F(" operands ");"),      \
      EVERYWHERE("__builtin_" for_long, NULL, overloads, OF(ULONG), "out[i] = $F(" operands ");")
#define ALIGNMENT(function)                                                                        \
  EVERYWHERE("__builtin_" function, NULL, "g=gU", OF(UINT) | OF(ULONG),                            \
             "out[i] = $F(x[i], 1u << y[i] % 8);")

// One work-item prints, so that the order of the text is fixed.
#define SHOW(conversion) "printf(\"" conversion "|\", v); "
#define PRINTS(overloads, types, sizes, operand, calls)                                            \
  ROW("printf", NULL, overloads, types, sizes,                                                     \
      "out[i] = x[i]; for (int k = 0; !i && k < get_global_size(0); k += 43) { $T v = " operand    \
      "; " calls "printf(\"\\n\"); }", )
#define OF_INTEGER(calls) PRINTS("g=g", OF(INT), ONE, "k & 2 ? x[k] : x[k] % 100", calls)
#define OF_FLOAT(calls)                                                                            \
  PRINTS("g=n", OF(FLOAT) | OF(DOUBLE), ONE, "($T)(x[k] % 65536) / (k & 2 ? 4096 : 7)", calls)
#define OF_VECTOR(type, length)                                                                    \
  PRINTS("g=g", OF(type), VECTORS, "x[k]", SHOW("%v$N" length "d")),                               \
      PRINTS("g=g", OF(U##type), 1U << 4, "x[k]",                                                  \
             SHOW("%v$N" length "u") SHOW("%#v$N" length "x"))

// clang-format off
const Builtin statement_table[] = {
  EVERYWHERE("sub_group_all", CORE, "I=g", OF(INT), "out[i] = $F(" MOSTLY ") != 0;"),
  EVERYWHERE("sub_group_any", CORE, "I=g", OF(INT), "out[i] = $F(" MOSTLY ") != 0;"),
  EVERYWHERE("sub_group_broadcast", CORE, "g=gU", WORDS | FLOATS, BROADCAST),
  EVERYWHERE("sub_group_broadcast", KHR("extended_types"), "g=gU", NARROW, BROADCAST),
  ROW("sub_group_broadcast", KHR("extended_types"), "g=gU", NUMBERS, VECTORS, BROADCAST, ),
  SCANS("sub_group_", CORE, WORDS, FLOATS),
  SCANS("sub_group_", KHR("extended_types"), NARROW, 0),

  ANYWHERE("sub_group_shuffle", KHR("shuffle"), "g=gU", NUMBERS, SHUFFLE),
  ANYWHERE("sub_group_shuffle_xor", KHR("shuffle"), "g=gU", NUMBERS, SHUFFLE),
  ANYWHERE("sub_group_shuffle_up", KHR("shuffle_relative"), "g=gU", NUMBERS, SHUFFLE),
  ANYWHERE("sub_group_shuffle_down", KHR("shuffle_relative"), "g=gU", NUMBERS, SHUFFLE),
  ANYWHERE("sub_group_rotate", KHR("rotate"), "g=gU", NUMBERS, BROADCAST),
  ANYWHERE("sub_group_clustered_rotate", KHR("rotate"), "g=gU", NUMBERS,
           "out[i] = $F(x[i], " SHARED("y") " % 8, " CLUSTER ");"),

  ANYWHERE("sub_group_elect", KHR("non_uniform_vote"), "I=g", OF(INT), "out[i] = $F() != 0;"),
  LOGICAL("sub_group_non_uniform_all", KHR("non_uniform_vote"), ""),
  LOGICAL("sub_group_non_uniform_any", KHR("non_uniform_vote"), ""),
  ANYWHERE("sub_group_non_uniform_all_equal", KHR("non_uniform_vote"), "I=g", NUMBERS,
           "out[i] = $F(i % 67 ? " SHARED("x") " : x[i]) != 0;"),

  ANYWHERE("sub_group_non_uniform_broadcast", KHR("ballot"), "g=gU", NUMBERS, BROADCAST),
  ROW("sub_group_non_uniform_broadcast", KHR("ballot"), "g=gU", NUMBERS, VECTORS, BROADCAST, ),
  ANYWHERE("sub_group_broadcast_first", KHR("ballot"), "g=g", NUMBERS, "out[i] = $F(x[i]);"),
  BALLOT("sub_group_ballot", "g=s", "out[i] = $F(x[i] & 6);"),
  ROW("sub_group_ballot", KHR("ballot"), "g=s", OF(UINT), 1U << 4, "out[i] = $F(x[i] & 6);",
      .variant = DIVERGES),
  BALLOT("sub_group_inverse_ballot", "I=g", "out[i] = $F(" SHARED("x") ") != 0;"),
  BALLOT("sub_group_ballot_bit_extract", "I=gU", "out[i] = $F(x[i], " AN_ID("y[i]") ") != 0;"),
  BALLOT("sub_group_ballot_bit_count", "U=g", "out[i] = $F(x[i]);"),
  BALLOT("sub_group_ballot_inclusive_scan", "U=g", "out[i] = $F(x[i]);"),
  BALLOT("sub_group_ballot_exclusive_scan", "U=g", "out[i] = $F(x[i]);"),
  BALLOT("sub_group_ballot_find_lsb", "U=g", "out[i] = $F(x[i]);"),
  BALLOT("sub_group_ballot_find_msb", "U=g", "out[i] = $F(x[i]);"),
  MASK("get_sub_group_eq_mask"), MASK("get_sub_group_ge_mask"), MASK("get_sub_group_gt_mask"),
  MASK("get_sub_group_le_mask"), MASK("get_sub_group_lt_mask"),

  ARITHMETIC("sub_group_non_uniform_reduce_", KHR("non_uniform_arithmetic"), ""),
  ARITHMETIC("sub_group_non_uniform_scan_inclusive_", KHR("non_uniform_arithmetic"), ""),
  ARITHMETIC("sub_group_non_uniform_scan_exclusive_", KHR("non_uniform_arithmetic"), ""),
  ARITHMETIC("sub_group_clustered_reduce_", KHR("clustered_reduce"), ", " CLUSTER),

  INTEL_SHUFFLES(INTEL(""), OF(INT) | OF(UINT) | OF(FLOAT), ONE | VECTORS),
  INTEL_SHUFFLES(INTEL(""), OF(LONG) | OF(ULONG) | OF(HALF) | OF(DOUBLE), ONE),
  INTEL_SHUFFLES(INTEL("_char"), OF(CHAR) | OF(UCHAR), UP_TO_8 | 1U << 16),
  INTEL_SHUFFLES(INTEL("_short"), OF(SHORT) | OF(USHORT), ONE | VECTORS),
  ROW("intel_sub_group_broadcast", INTEL("_char"), "g=gU", OF(CHAR) | OF(UCHAR), UP_TO_8, BROADCAST, ),
  ROW("intel_sub_group_broadcast", INTEL("_short"), "g=gU", OF(SHORT) | OF(USHORT), UP_TO_8, BROADCAST, ),
  SCANS("intel_sub_group_", INTEL("_char"), OF(CHAR) | OF(UCHAR), 0),
  SCANS("intel_sub_group_", INTEL("_short"), OF(SHORT) | OF(USHORT), 0),
  BLOCKS("", INTEL(""), UINT), BLOCKS("_uc", INTEL("_char"), UCHAR),
  BLOCKS("_us", INTEL("_short"), USHORT), BLOCKS("_ul", INTEL("_long"), ULONG),

  FLOAT_ATOMICS("atomic_fetch_add_explicit", "add"),
  FLOAT_ATOMICS("atomic_fetch_sub_explicit", "add"),
  FLOAT_ATOMICS("atomic_fetch_min_explicit", "min_max"),
  FLOAT_ATOMICS("atomic_fetch_max_explicit", "min_max"),
  HALF_ATOMIC("atomic_load_explicit", "out[i] = 2 * $F(p" IN_GROUP ";"),
  HALF_ATOMIC("atomic_store_explicit", "$F(p, ($T)(x[i] % 7)" IN_GROUP ";"),
  HALF_ATOMIC("atomic_exchange_explicit", "$T old = $F(p, ($T)(x[i] % 7)" IN_GROUP "; out[i] += 8 * old;"),

  CHECKED("__builtin_add_overflow"), CHECKED("__builtin_sub_overflow"),
  CHECKED("__builtin_mul_overflow"),
  CLANG_MATHS("fabs", "g=g", "x[i]"), CLANG_MATHS("floor", "g=g", "x[i]"),
  CLANG_MATHS("ceil", "g=g", "x[i]"), CLANG_MATHS("trunc", "g=g", "x[i]"),
  CLANG_MATHS("rint", "g=g", "x[i]"), CLANG_MATHS("round", "g=g", "x[i]"),
  CLANG_MATHS("sqrt", "g=g", "x[i]"), CLANG_MATHS("copysign", "g=gg", "x[i], y[i]"),
  CLANG_MATHS("fmin", "g=gg", "x[i], y[i]"), CLANG_MATHS("fmax", "g=gg", "x[i], y[i]"),
  CLANG_MATHS("fma", "g=ggg", "x[i], y[i], z[i]"),
  CLANG_TEST("isnan"), CLANG_TEST("isinf"), CLANG_TEST("isfinite"),
  CLANG_BITS("clz", "clzl", "g=g", "x[i]"), CLANG_BITS("ctz", "ctzl", "g=g", "x[i]"),
  CLANG_BITS("popcount", "popcountl", "g=g", "x[i]"), CLANG_BITS("bswap32", "bswap64", "g=g", "x[i]"),
  CLANG_BITS("bitreverse32", "bitreverse64", "g=g", "x[i]"),
  CLANG_BITS("rotateleft32", "rotateleft64", "g=gg", "x[i], y[i]"),
  ALIGNMENT("align_up"), ALIGNMENT("align_down"), ALIGNMENT("is_aligned"),

  OF_INTEGER(SHOW("%d") SHOW("%i") SHOW("%u") SHOW("%o") SHOW("%x") SHOW("%X") SHOW("%hhd") SHOW("%hu")),
  OF_INTEGER(SHOW("%+d") SHOW("% d") SHOW("%6d") SHOW("%-6d") SHOW("%06d") SHOW("%.4d") SHOW("%8.4x")
             SHOW("%#o") SHOW("%#X") SHOW("%.0d")),
  PRINTS("g=g", OF(LONG), ONE, "x[k]", SHOW("%ld") SHOW("%lu") SHOW("%#lx") SHOW("%024lo")),
  PRINTS("g=g", OF(UCHAR), ONE, "'!' + x[k] % 90", SHOW("%c") SHOW("%3c") SHOW("%-3c")
         "printf(\"%s|%6s|%-6s|%.2s|%%\", \"one\", \"two\", \"six\", \"ten\"); "),
  OF_FLOAT(SHOW("%f") SHOW("%.2f") SHOW("%12.3f") SHOW("%-+10.1f") SHOW("%010.2f") SHOW("%#.0f")),
  OF_FLOAT(SHOW("%e") SHOW("%.2E") SHOW("%14.3e") SHOW("%g") SHOW("%.3G") SHOW("%#g") SHOW("%a")),
  PRINTS("g=g", OF(FLOAT) | OF(DOUBLE), ONE, "x[k]", SHOW("%.4e") SHOW("%.4G")),
  OF_VECTOR(CHAR, "hh"), OF_VECTOR(SHORT, "h"), OF_VECTOR(INT, "hl"), OF_VECTOR(LONG, "l"),
  PRINTS("g=g", OF(HALF), VECTORS, "x[k]", SHOW("%.2v$Nhe")),
  PRINTS("g=g", OF(FLOAT), VECTORS, "x[k]", SHOW("%.3v$Nhle")),
  PRINTS("g=g", OF(DOUBLE), VECTORS, "x[k]", SHOW("%.3v$Nle")),
};
// clang-format on

const size_t statement_count = COUNT_OF(statement_table);

bool statement_diverges(const Builtin *builtin) {
  return builtin->syntax == SYNTAX_STATEMENT && builtin->variant == DIVERGES;
}

bool statement_prints(const Builtin *builtin) {
  return !strcmp(builtin->name, "printf");
}

void statement_write(const BuiltinCall *call, FILE *out) {
  if (statement_diverges(call->builtin))
    fputs("if ((uint)i * 0x9e3779b9u >> 29 > 1) ", out);
  for (const char *at = call->builtin->statement; *at; at++) {
    if (*at != '$') {
      fputc(*at, out);
      continue;
    }
    at++;
    fputs(*at == 'F' ? call->builtin->name : *at == 'N' ? "" : scalar_name(call->scalar), out);
    if ((*at == 'T' || *at == 'N') && call->width > 1)
      fprintf(out, "%u", call->width);
  }
  fputc('\n', out);
}
