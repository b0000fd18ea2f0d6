// Derives kernels and cases from the table of built-ins.
#include "harness/commands/conform/probe.h"

#include "harness/commands/conform/operands.h"
#include "harness/commands/conform/statements.h"
#include "oracles/support/base/text.h"

#include <xxhash.h>

static char *type_name(Scalar scalar, unsigned width, Arena *arena) {
  // With a precision of zero, a zero prints as nothing.
  return arena_printf(arena, "%s%.0u", scalar_name(scalar), width > 1 ? width : 0);
}

char *probe_name(const Probe *probe, Arena *arena) {
  const BuiltinCall *call = probe->call;
  char spelled[BUILTIN_NAME_SIZE];
  builtin_spell(call, spelled);
  char *name = arena_printf(arena, "%s(", spelled);
  for (size_t i = 0; i < call->parameter_count; i++) {
    BuiltinParameter parameter = call->parameters[i];
    char *type = type_name(parameter.scalar, parameter.width, arena);
    name = arena_printf(arena, "%s%s%s", name,
                        parameter.is_pointer ? arena_printf(arena, "%s %s *", probe->space, type)
                                             : type,
                        i + 1 < call->parameter_count ? ", " : ")");
  }
  return statement_diverges(call->builtin) ? arena_printf(arena, "%s in a branch", name) : name;
}

void probes_add(Probes *probes, const Builtin *builtin, uint64_t seed, Arena *arena) {
  static const char *const spaces[] = {"private", "global", "local"};
  size_t count;
  const BuiltinCall *calls = builtin_overloads(builtin, arena, &count);
  Arena scratch = {0};
  for (size_t i = 0; i < count; i++) {
    bool has_pointer = calls[i].parameters[calls[i].parameter_count - 1].is_pointer;
    for (size_t j = 0; j < (has_pointer ? COUNT_OF(spaces) : 1); j++) {
      Probe probe = {&calls[i], has_pointer ? spaces[j] : NULL, 0};
      const char *name = probe_name(&probe, &scratch);
      probe.seed = XXH3_64bits_withSeed(name, strlen(name), seed);
      LIST_PUSH(arena, *probes, probe);
    }
  }
  arena_free(&scratch);
}

static bool stores_halves(const Builtin *builtin) {
  return builtin->syntax == SYNTAX_LOAD_HALF || builtin->syntax == SYNTAX_STORE_HALF;
}

static bool computes_with(const Probe *probe, Scalar scalar) {
  const BuiltinCall *call = probe->call;
  if (scalar == SCALAR_HALF && stores_halves(call->builtin))
    return false;
  bool found = call->result.scalar == scalar;
  for (size_t i = 0; i < call->parameter_count; i++)
    found |= call->parameters[i].scalar == scalar;
  return found;
}

// Whether the probe's function is an extension's that the device has as a part of OpenCL C 3.1.
static bool is_promoted(const Probe *probe, const Profile *profile) {
  const char *extension = probe->call->builtin->extension;
  return extension && profile->c_versions & C_VERSION_BIT(310) &&
         profile_has(&(Profile){.extensions = CORE_IN_310}, extension);
}

const char *probe_lacks(const Probe *probe, const Profile *profile) {
  const Builtin *builtin = probe->call->builtin;
  bool is_long = computes_with(probe, SCALAR_LONG) || computes_with(probe, SCALAR_ULONG);
  const char *needs[] = {is_promoted(probe, profile) ? NULL : builtin->extension,
                         computes_with(probe, SCALAR_HALF) ? "cl_khr_fp16" : 0,
                         computes_with(probe, SCALAR_DOUBLE) ? "cl_khr_fp64" : 0,
                         is_long && profile->embedded ? "cles_khr_int64" : 0};
  for (size_t i = 0; i < COUNT_OF(needs); i++)
    if (needs[i] && !profile_has(profile, needs[i]))
      return needs[i];
  return builtin->since > profile->max_c_version ? "OpenCL C 2.0" : NULL;
}

// Feature macros, which say that a device has the newest functions, came with OpenCL C 3.0.
const char *probe_options(const Probe *probe, const Profile *profile) {
  const Builtin *builtin = probe->call->builtin;
  if (is_promoted(probe, profile))
    return "-cl-std=CL3.1";
  if ((!builtin->since && !builtin->extension) || profile->max_c_version < 200)
    return "";
  return profile->max_c_version >= 300 ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
}

size_t probe_arrays(const Probe *probe, ProbeArray arrays[PROBE_MAX_ARRAYS]) {
  const BuiltinCall *call = probe->call;
  bool packs_halves = stores_halves(call->builtin) && !strstr(call->builtin->name, "a_half");
  for (size_t i = 0; i <= call->parameter_count; i++) {
    BuiltinParameter type = i < call->parameter_count ? call->parameters[i] : call->result;
    bool padded = type.width == 3 && !(packs_halves && type.scalar == SCALAR_HALF);
    arrays[i] = (ProbeArray){type.scalar, type.width,
                             (size_t)(type.width + padded) * scalar_size(type.scalar),
                             type.is_pointer || i == call->parameter_count};
  }
  return call->parameter_count + 1;
}

static const char *array_name(const Probe *probe, size_t index) {
  static const char *const inputs[] = {"x", "y", "z", "w"};
  const BuiltinCall *call = probe->call;
  if (index == call->parameter_count)
    return "out";
  return call->parameters[index].is_pointer ? "second" : inputs[index];
}

// Such as "global const float4 *".
static char *pointer_type(const Probe *probe, ProbeArray array, Arena *arena) {
  bool is_storage = array.scalar == SCALAR_HALF && stores_halves(probe->call->builtin);
  return arena_printf(arena, "global %s%s *", array.is_output ? "" : "const ",
                      type_name(array.scalar, is_storage ? 1 : array.width, arena));
}

static bool uses_local(const Probe *probe) {
  return probe->space && strcmp(probe->space, "local") == 0;
}

static char *second_type(const Probe *probe, Arena *arena) {
  BuiltinParameter pointer = probe->call->parameters[probe->call->parameter_count - 1];
  return type_name(pointer.scalar, pointer.width, arena);
}

static void write_call(FILE *out, const Probe *probe, size_t number, const char *indent,
                       Arena *arena) {
  const BuiltinCall *call = probe->call;
  char name[BUILTIN_NAME_SIZE];
  builtin_spell(call, name);
  fputs(indent, out);
  switch (call->builtin->syntax) {
  case SYNTAX_STATEMENT: statement_write(call, out); return;
  case SYNTAX_INFIX: fprintf(out, "out[i] = x[i] %s y[i];\n", call->builtin->infix); return;
  case SYNTAX_LOAD_HALF: fprintf(out, "out[i] = %s(i, x);\n", name); return;
  case SYNTAX_STORE_HALF: fprintf(out, "%s(x[i], i, out);\n", name); return;
  default: break;
  }
  const char *target = NULL; // Where the second result goes first, if not straight to its array.
  if (uses_local(probe)) {
    target = arena_printf(arena, "shared%zu[get_local_id(0)]", number);
  } else if (probe->space && strcmp(probe->space, "private") == 0) {
    target = "own";
    fprintf(out, "%s own;\n%s", second_type(probe, arena), indent);
  }
  fprintf(out, "out[i] = %s(", name);
  for (size_t i = 0; i < call->parameter_count; i++) {
    fputs(i ? ", " : "", out);
    if (call->parameters[i].is_pointer)
      fprintf(out, "&%s", target ? target : "second[i]");
    else
      fprintf(out, "%s[i]", array_name(probe, i));
  }
  fputs(");\n", out);
  if (target)
    fprintf(out, "%ssecond[i] = %s;\n", indent, target);
}

static void write_pragmas(FILE *out, const ProbeKernel *kernel) {
  for (Scalar scalar = SCALAR_HALF; scalar <= SCALAR_DOUBLE; scalar += 2) {
    bool needed = false;
    for (size_t i = 0; i < kernel->probe_count; i++)
      needed |= computes_with(kernel->probes[i], scalar);
    if (needed)
      fprintf(out, "#pragma OPENCL EXTENSION cl_khr_fp%u : enable\n", 8 * scalar_size(scalar));
  }
}

static void write_kernel(FILE *out, const ProbeKernel *kernel, Arena *arena) {
  const Signature *signature = &kernel->signature;
  bool alone = kernel->probe_count == 1;
  ProbeArray arrays[PROBE_MAX_ARRAYS];
  probe_arrays(kernel->probes[0], arrays);
  write_pragmas(out, kernel);
  fprintf(out, "kernel void %s(", signature->name);
  for (size_t i = 0; i < signature->parameter_count; i++)
    fprintf(out, "%s%s%s", i ? ", " : "",
            alone ? pointer_type(kernel->probes[0], arrays[i], arena)
            : i   ? "global uchar *"
                  : "global const uchar *",
            signature->parameters[i].name);
  fputs(") {\n  size_t i = get_global_id(0);\n", out);
  for (size_t i = 0; i < kernel->probe_count; i++)
    if (uses_local(kernel->probes[i]))
      fprintf(out, "  local %s shared%zu[%d];\n", second_type(kernel->probes[i], arena), i,
              PROBE_GROUP);
  if (alone)
    write_call(out, kernel->probes[0], 0, "  ", arena);
  for (size_t i = 0; !alone && i < kernel->probe_count; i++) {
    const Probe *probe = kernel->probes[i];
    fputs("  {\n", out);
    for (size_t j = 0, count = probe_arrays(probe, arrays); j < count; j++) {
      const char *type = pointer_type(probe, arrays[j], arena);
      fprintf(out, "    %s%s = (%s)(%s + %zu);\n", type, array_name(probe, j), type,
              signature->parameters[arrays[j].is_output].name, kernel->places[i][j].offset);
    }
    write_call(out, probe, i, "    ", arena);
    fputs("  }\n", out);
  }
  fputs("}\n", out);
}

ProbeKernel probe_kernel(const Probe *const *probes, size_t count, Arena *arena) {
  const char *function = probes[0]->call->builtin->name;
  Parameter *parameters = ARENA_ARRAY(arena, Parameter, PROBE_MAX_ARRAYS);
  ProbeKernel kernel = {.probes = probes,
                        .probe_count = count,
                        .source.path = arena_printf(arena, "conform/%s.cl", function),
                        .signature = {.name = arena_printf(arena, "check_%s", function),
                                      .parameters = parameters,
                                      .uses_printf = statement_prints(probes[0]->call->builtin)},
                        .places = arena_alloc(arena, count * sizeof *kernel.places)};
  for (size_t i = 0; i < count; i++) {
    ProbeArray arrays[PROBE_MAX_ARRAYS];
    size_t array_count = probe_arrays(probes[i], arrays);
    kernel.signature.parameter_count = count == 1 ? array_count : 2;
    for (size_t j = 0; j < array_count; j++) {
      size_t argument = count == 1 ? j : arrays[j].is_output;
      const char *pool = arrays[j].is_output ? "outputs" : "inputs";
      parameters[argument] =
          (Parameter){.name = count == 1 ? array_name(probes[i], j) : pool,
                      .kind = ARGUMENT_GLOBAL,
                      .type = type_of_scalar(count == 1 ? arrays[j].scalar : SCALAR_UCHAR),
                      .is_const = !arrays[j].is_output,
                      .roles = arrays[j].is_output ? ROLE_WRITTEN : ROLE_READ};
      kernel.places[i][j] = (struct ArrayPlace){argument, kernel.sizes[argument]};
      kernel.sizes[argument] += PROBE_ITEMS * arrays[j].stride;
      if (uses_local(probes[i]) && j + 2 == array_count)
        kernel.signature.local_bytes += PROBE_GROUP * arrays[j].stride;
    }
  }
  Text text;
  write_kernel(text_begin(&text), &kernel, arena);
  kernel.source.text = text_end(&text, arena);
  kernel.source.size = strlen(kernel.source.text);
  return kernel;
}

static void fill_inputs(const ProbeKernel *kernel, size_t index, const Case *input, uint64_t round,
                        size_t first) {
  const Probe *probe = kernel->probes[index];
  ProbeArray arrays[PROBE_MAX_ARRAYS];
  size_t count = probe_arrays(probe, arrays);
  for (size_t item = 0; item < input->range.global[0]; item++) {
    uint64_t operands[BUILTIN_MAX_INPUTS];
    operands_draw(probe->call, probe->seed, round * PROBE_ITEMS + first + item, operands);
    const uint64_t *next = operands;
    for (size_t j = 0; j < count && !arrays[j].is_output; j++) {
      struct ArrayPlace place = kernel->places[index][j];
      uint8_t *bytes = input->arguments[place.argument].bytes + place.offset;
      for (size_t lane = 0; lane < arrays[j].width; lane++)
        scalar_store(arrays[j].scalar,
                     bytes + item * arrays[j].stride + lane * scalar_size(arrays[j].scalar),
                     *next++);
    }
  }
}

Case *probe_case(const ProbeKernel *kernel, uint64_t round, size_t first, size_t count,
                 Arena *arena) {
  const Signature *signature = &kernel->signature;
  Case *input = ARENA_NEW(arena, Case);
  *input =
      (Case){.kernel = signature->name,
             .range = {1, {count, 1, 1}, {count < PROBE_GROUP ? count : PROBE_GROUP, 1, 1}, {0}},
             .arguments = ARENA_ARRAY(arena, Argument, signature->parameter_count),
             .argument_count = signature->parameter_count};
  for (size_t i = 0; i < input->argument_count; i++) {
    size_t size = kernel->sizes[i] / PROBE_ITEMS * count;
    input->arguments[i] = (Argument){.kind = ARGUMENT_GLOBAL,
                                     .scalar = signature->parameters[i].type->fields[0].scalar,
                                     .bytes = arena_reserve(arena, size),
                                     .size = size};
    // A missing store must not pass for a zero.
    memset(input->arguments[i].bytes, signature->parameters[i].is_const ? 0 : 0xd5, size);
  }
  for (size_t i = 0; i < kernel->probe_count; i++)
    fill_inputs(kernel, i, input, round, first);
  return input;
}
