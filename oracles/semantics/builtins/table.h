// The table of built-ins, from which the oracle's dispatch and the conformance suite both derive.
#pragma once

#include "oracles/semantics/builtins/builtin.h"
#include "oracles/semantics/numeric/integer.h"
#include "oracles/semantics/numeric/span.h"

typedef struct Builtin Builtin;
typedef struct Operation Operation;
typedef struct Reference Reference;

// How a use is written. builtin_resolve finds calls and conversions; the machine has its own
// instructions for the rest, which are in the table for the conformance suite.
typedef enum {
  SYNTAX_CALL,
  SYNTAX_CONVERT,    // convert_TYPE[N][_sat][_ROUNDING](x)
  SYNTAX_INFIX,      // x OPERATOR y
  SYNTAX_LOAD_HALF,  // vload[a]_half[N](offset, p)
  SYNTAX_STORE_HALF, // vstore[a]_half[N][_ROUNDING](x, offset, p)
  SYNTAX_STATEMENT,  // As `statement` says. Only the conformance suite has such rows.
} BuiltinSyntax;

// The error in ULPs that each of the specification's tables allows.
typedef struct {
  double single, embedded, twice, half, embedded_half;
} Accuracy;

// The operands at which C99's F.9 or "Additional Requirements Beyond C99 TC2" prescribe the result,
// so that no error is allowed if it is representable.
enum {
  AT_ZERO = 1,     // Some operand is a zero.
  AT_INFINITY = 2, // Some operand is infinite.
  AT_ONE = 4,      // The first operand is 1.
  AT_ROOTS = 8,    // The result is a zero.
};

// Where a maths function turns or jumps, besides at the points that span_points gives.
typedef enum {
  SHAPE_PLAIN,
  SHAPE_SINE,
  SHAPE_COSINE,
  SHAPE_TANGENT,
  SHAPE_SINE_PI,
  SHAPE_COSINE_PI,
  SHAPE_TANGENT_PI,
  SHAPE_POWER,
  SHAPE_GAMMA,
} Shape;

// What "ULP Values ... With Unsafe Math Optimizations" says.
typedef enum {
  RELAXED_SAME,
  RELAXED_DERIVED, // It may be any of several formulas, some with no bound: unknown.
  RELAXED_4096,
  RELAXED_WAVE,
  RELAXED_EXPONENTIAL,
  RELAXED_LOGARITHM,
} Relaxed;

struct Builtin {
  const char *name;
  // The overloads, as "RESULT=PARAMETERS" separated by spaces, with a letter for each type:
  //   g gentype       s its scalar      n signed gentype     u unsigned gentype
  //   i intn          I int             U uint               w gentype with twice the bits
  //   h halfn         c the type `to`   r a relation's truth
  //   G gentype *     P intn *          m a shuffle's mask   M gentype as wide as the mask
  const char *forms;
  unsigned scalars, widths; // Of gentype: bit sets, by Scalar and by number of components.
  unsigned since;           // The version of OpenCL C that has it, if later than 1.2.
  const char *extension;    // That a device needs, or NULL.
  BuiltinSyntax syntax;
  const char *infix, *statement;
  Scalar to;
  bool saturates;

  // At most one rule. With none, the specification bounds nothing. The first three take one
  // component of each operand; `integers` and `spans` are not called if any is unknown.
  Wide (*integers)(Scalar scalar, const Wide *x);
  void (*spans)(const Operation *operation, const Span *x, Value *results);
  void (*values)(const Operation *operation, const Value *x, Value *results);
  void (*vectors)(const Operation *operation, const Value *x, Value *results);

  // For the rules that serve several functions.
  unsigned variant;
  double (*exact)(double x);
  const Reference *reference, *second_reference;
  Accuracy accuracy;
  unsigned prescribed;
  Shape shape;
  Relaxed relaxed;
  bool is_coarse; // A half_ or fast_ function, which may flush subnormals on any device.
};

extern const Builtin builtin_table[];
extern const size_t builtin_count;

struct BuiltinCall {
  const Builtin *builtin;
  Scalar scalar; // Of gentype.
  unsigned width;
  Rounding rounding;
  BuiltinParameter result, parameters[BUILTIN_MAX_PARAMETERS];
  size_t parameter_count;
};

// Every overload of `builtin`, in a fixed order: by type, then by width.
const BuiltinCall *builtin_overloads(const Builtin *builtin, Arena *arena, size_t *count);
// The overload's name in source, such as "convert_int4_sat_rte".
enum { BUILTIN_NAME_SIZE = 56 };
void builtin_spell(const BuiltinCall *call, char name[BUILTIN_NAME_SIZE]);

// The infinitely precise value of one output, and how far a result may be from it.
typedef struct {
  long double exact;
  double ulps; // 0 where the output has no bound in ULPs, or its operands are not one number each.
} BuiltinBound;

// builtin_evaluate, which also fills one of `bounds` for each output.
void builtin_measure(const BuiltinCall *call, const FloatMode *mode, const Value *inputs,
                     Value *outputs, BuiltinBound *bounds);
