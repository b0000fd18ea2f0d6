// No optimiser touches the reference: it would erase undefined behaviour and share the drivers'
// bugs. -O1 with its passes disabled still emits aliasing tags, lifetimes and `inline` bodies.
#include "oracles/compiler/clang/clang.h"

#include "oracles/compiler/clang/declarations.h"
#include "oracles/compiler/clang/program.h"
#include "oracles/compiler/llvm/version.h"
#include "oracles/compiler/lower/named.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/size.h"
#include "oracles/support/base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

enum {
  STACK_A_LEVEL = 32 << 10, // Of nesting: at the usual limit, clang has its usual stack.
  MEMORY_A_BYTE_OF_IR = 16, // What LLVM and the lowering need at most.
};

#define DRIVERS_TEXT "\"" UNKNOWN_TEXT "\""

static const char reference_arguments[] =
    "-x cl -S -emit-llvm -o - -O1 -Xclang -disable-llvm-passes "
    // Debug information gives positions, and the types of arguments and of built-ins.
    "-gdwarf-5 -fdebug-compilation-dir=. -cl-kernel-arg-info -fno-discard-value-names "
    "-ftrapv -fsanitize=array-bounds -fsanitize-trap=array-bounds -fstrict-flex-arrays=3 "
    // Strict floating point keeps clang from folding what a device may compute otherwise.
    "-ffp-contract=fast -Xclang -fexperimental-strict-floating-point "
    "-ffp-exception-behavior=strict "
    // So that a reduction can keep clear of these.
    "-Wc23-extensions -Wgnu-empty-struct -Wgnu-conditional-omitted-operand -Wzero-length-array "
    // Each driver has its own name for the source, and its own time.
    "-Wno-builtin-macro-redefined -D__FILE__=" DRIVERS_TEXT " -D__DATE__=" DRIVERS_TEXT
    " -D__TIME__=" DRIVERS_TEXT " -D__TIMESTAMP__=" DRIVERS_TEXT;

static const char common_arguments[] =
    "-fno-caret-diagnostics -fno-color-diagnostics -fno-crash-diagnostics -ferror-limit=5 "
    // With these, clang's header would turn on extensions that the device lacks.
    "-U__SPIR__ -U__SPIR32__ -U__SPIR64__ -U__SPIR -U__SPIR32 -U__SPIR64 -Wno-macro-redefined";

// clang compiles OpenCL C 3.1 as 3.0: the functions that it adds were extensions before.
static const char version_310[] = "#define __OPENCL_C_VERSION__ 310\n#define CL_VERSION_3_1 310\n";

// Each driver picks these numbers. A division by zero is unknown, and clang folds nothing with it.
static const char unknown_ilogb[] = "#define FP_ILOGB0 (0 / 0)\n#define FP_ILOGBNAN (0 / 0)\n";

// OpenCL C 3.0 wants both of each pair or neither.
static const char *const twins[][2] = {{"cl_khr_fp64", "__opencl_c_fp64"},
                                       {"cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"}};

static const struct {
  const char *option;
  FaultKind fault;
} telling_warnings[] = {{"[-Winteger-overflow]", FAULT_SIGNED_OVERFLOW},
                        {"[-Wunsequenced]", FAULT_UNSEQUENCED},
                        {"[-Wmultichar]", FAULT_DRIVER_CHOICE},
                        {"[-Wunknown-escape-sequence]", FAULT_DRIVER_CHOICE},
                        {"[-Wstring-compare]", FAULT_DRIVER_CHOICE},
                        {"[-Wnonnull]", FAULT_INVALID_ARGUMENT},
                        {"[-Wformat]", FAULT_PRINTF},
                        {"[-Wformat-insufficient-args]", FAULT_PRINTF},
                        {"[-Wformat-invalid-specifier]", FAULT_PRINTF}};

typedef struct {
  Arena *arena;
  Strings words;
} CommandLine;

static void add(CommandLine *line, const char *word) {
  LIST_PUSH(line->arena, line->words, word);
}

static void add_words(CommandLine *line, const char *text) {
  for (const char *word; (word = text_next_option(&text, line->arena));)
    add(line, word);
}

static void add_extension(CommandLine *line, FILE *list, const char *extension) {
  fprintf(list, ",+%s", extension);
  add(line, arena_printf(line->arena, "-D%s=1", extension));
}

static void enable(CommandLine *line, FILE *list, const char *extension, unsigned c_version) {
  if (c_version >= 300 || strncmp(extension, "__opencl_c_", 11))
    add_extension(line, list, extension);
}

static void add_extensions(CommandLine *line, const Profile *profile, unsigned c_version) {
  Text text;
  FILE *list = text_begin(&text);
  fputs("-cl-ext=-all", list);
  const char *rest = version_core_features(c_version);
  for (const char *feature; (feature = text_next_option(&rest, line->arena));)
    add_extension(line, list, feature);
  rest = c_version < 310 ? profile->extensions
                         : arena_printf(line->arena, "%s " CORE_IN_310, profile->extensions);
  for (const char *extension; (extension = text_next_option(&rest, line->arena));)
    enable(line, list, extension, c_version);
  for (size_t i = 0; i < COUNT_OF(twins); i++)
    for (size_t side = 0; side < 2; side++)
      if (profile_has(profile, twins[i][side]) && !profile_has(profile, twins[i][!side]))
        enable(line, list, twins[i][!side], c_version);
  if (profile->images)
    enable(line, list, "__opencl_c_images", c_version);
  add(line, "-Xclang");
  add(line, text_end(&text, line->arena));
}

static const char *const *command_line(const char *clang, const char *arguments,
                                       const Profile *profile, const BuildOptions *options,
                                       const Limits *limits, Arena *arena) {
  CommandLine line = {.arena = arena};
  add(&line, clang);
  add_words(&line, arguments);
  add_words(&line, common_arguments);
  add(&line, arena_printf(arena, "-fbracket-depth=%" PRIu64, limit_of(limits, LIMIT_NESTING)));
  add(&line, profile->address_bits == 32 ? "--target=spir" : "--target=spir64");
  size_t version = size_min(options->c_version, 300);
  add(&line, arena_printf(arena, "-cl-std=CL%zu.%zu", version / 100, version / 10 % 10));
  add_extensions(&line, profile, options->c_version);
  add(&line, arena_printf(arena, "-D__OPENCL_VERSION__=%zu",
                          size_max(profile->opencl_version, options->c_version)));
  add(&line, profile->images ? "-D__IMAGE_SUPPORT__=1" : "-U__IMAGE_SUPPORT__");
  if (profile->embedded)
    add(&line, "-D__EMBEDDED_PROFILE__=1");
  if (profile->fast_fma)
    add(&line, "-DFP_FAST_FMAF=1");
  if (!strstr(profile->macros, "-pedantic-errors"))
    add_words(&line, version_lenient_options());
  add_words(&line, profile->macros);
  for (size_t i = 0; i < options->for_clang.count; i++)
    add(&line, options->for_clang.items[i]);
  add(&line, "-");
  add(&line, NULL);
  return line.words.items;
}

static char *input_text(const Source *source, const Profile *profile, const BuildOptions *options,
                        bool is_reference, Arena *arena) {
  Text text;
  FILE *stream = text_begin(&text);
  declarations_write(source, profile, stream);
  if (options->c_version >= 310)
    fputs(version_310, stream);
  if (is_reference && strstr(source->text, "FP_ILOGB"))
    fputs(unknown_ilogb, stream);
  if (is_reference)
    named_define(stream);
  fputs("#line 1 \"", stream);
  for (const char *letter = source->path; *letter; letter++)
    fprintf(stream, "\\%03o", (unsigned char)*letter);
  fputs("\"\n", stream);
  fwrite(source->text, 1, source->size, stream);
  return text_end(&text, arena);
}

// A diagnostic is "FILE:LINE:COLUMN: warning: TEXT [-WOPTION]".
static void note_warning(const char *line, Arena *arena, Translation *translation) {
  const char *end = strstr(line, ": warning: ");
  for (size_t i = 0; end && i < COUNT_OF(telling_warnings); i++) {
    const char *option = strstr(end, telling_warnings[i].option);
    const char *column = memrchr(line, ':', (size_t)(end - line));
    const char *number = column ? memrchr(line, ':', (size_t)(column - line)) : NULL;
    if (!option || !number)
      continue;
    const char *text = end + strlen(": warning: ");
    LIST_PUSH(arena, translation->flagged,
              {.file = arena_string(arena, line, (size_t)(number - line)),
               .line = (unsigned)strtoul(number + 1, NULL, 10),
               .fault = telling_warnings[i].fault,
               .warning = arena_string(arena, text, (size_t)(option - text) - 1)});
  }
}

static void read_log(Arena *arena, Translation *translation) {
  for (const char *start = translation->log; *start;) {
    size_t length = strcspn(start, "\n");
    const char *line = arena_string(arena, start, length);
    bool has_position = strstr(line, ": error: ") || strstr(line, ": fatal error: ");
    if (!translation->first_error && has_position && strncmp(line, "clang", 5))
      translation->first_error = line;
    note_warning(line, arena, translation);
    start += length + (start[length] != 0);
  }
}

// The driver reports the crash of a compiler that runs inside it as a shell would.
static bool was_ended_by(const CommandResult *result, int signal) {
  return result->signal == signal || result->exit_status == 128 + signal;
}

#define DISTURBED "clang could not run to its end: "

bool clang_error_is_transient(const Error *error) {
  return !strncmp(error->message, DISTURBED, strlen(DISTURBED));
}

static bool was_left_alone(const Source *source, const CommandResult *result, Error *error) {
  static const int signals[] = {SIGKILL, SIGTERM, SIGHUP, SIGINT, SIGXCPU, SIGXFSZ};
  if (result->timed_out || result->said_too_much)
    return true;
  for (size_t i = 0; i < COUNT_OF(signals); i++)
    if (was_ended_by(result, signals[i]))
      return error_set(error, DISTURBED "%s, on %s", strsignal(signals[i]), source->path);
  const char *complaint = strstr(result->errors, "IO failure on output stream");
  return !complaint || !(result->signal || result->exit_status) ||
         error_set(error, DISTURBED "%.*s, on %s", (int)strcspn(complaint, "\n"), complaint,
                   source->path);
}

static bool kept_within_limits(const Source *source, const CommandResult *result, Error *error) {
  const Limits *limits = &source->limits;
  bool has_crashed = result->signal || result->exit_status > 1;
  if (result->timed_out)
    return limit_refuse(error, limits, LIMIT_COMPILE_TIME, "%s: clang takes too many seconds",
                        source->path);
  // With very little, the loader cannot map clang's libraries.
  bool has_run_out = strstr(result->errors, "out of memory") ||
                     strstr(result->errors, "bad_alloc") || strstr(result->errors, "cannot map") ||
                     strstr(result->errors, "failed to map") ||
                     strstr(result->errors, "cannot allocate");
  if (result->said_too_much || (has_crashed && has_run_out))
    return limit_refuse(error, limits, LIMIT_MEMORY, "%s: compiling it needs too much memory",
                        source->path);
  if (strstr(result->errors, "fatal error: bracket nesting level exceeded"))
    return limit_refuse(error, limits, LIMIT_NESTING, "%s: brackets nest too deeply", source->path);
  if (was_ended_by(result, SIGSEGV))
    return limit_refuse(error, limits, LIMIT_NESTING,
                        "%s: clang crashed, as it does when code nests too deeply", source->path);
  return true;
}

bool clang_translate_with(const char *clang, const char *arguments, const Source *source,
                          const Profile *profile, const BuildOptions *options, Arena *arena,
                          Translation *translation, Error *error) {
  const Limits *limits = &source->limits;
  const char *input = input_text(source, profile, options, arguments == reference_arguments, arena);
  size_t levels = size_max(limit_of(limits, LIMIT_NESTING), limit_of(NULL, LIMIT_NESTING));
  Command command = {.arguments = command_line(clang, arguments, profile, options, limits, arena),
                     .environment = (const char *const[]){"LLVM_DISABLE_SYMBOLIZATION=1", NULL},
                     .input = input,
                     .input_size = strlen(input),
                     .timeout_seconds = (double)limit_of(limits, LIMIT_COMPILE_TIME),
                     .excuses_load = true,
                     .memory_limit = limit_of(limits, LIMIT_MEMORY),
                     .stack_limit = levels * STACK_A_LEVEL,
                     .output_limit = limit_of(limits, LIMIT_MEMORY) / MEMORY_A_BYTE_OF_IR + 1};
  CommandResult result;
  if (!process_run(&command, arena, &result, error))
    return error_set(error, DISTURBED "%s%s", error->message,
                     errno == EFBIG ? " (ulimit -f)"
                                    : "; install " CLVERDICT_DEFAULT_CLANG
                                      ", or name a clang in CLVERDICT_CLANG");
  if (!was_left_alone(source, &result, error) || !kept_within_limits(source, &result, error))
    return false;
  *translation = (Translation){.log = result.errors};
  read_log(arena, translation);
  if (!result.signal && !result.exit_status) {
    translation->ir = result.output;
    translation->ir_size = result.output_size;
  } else if (result.signal || result.exit_status != 1 || !translation->first_error) {
    return error_set(error, "%s: %s failed: %.300s", source->path, command.arguments[0],
                     result.errors);
  }
  return true;
}

bool clang_translate(const Source *source, const Profile *profile, const BuildOptions *options,
                     Arena *arena, Translation *translation, Error *error) {
  const char *chosen = getenv("CLVERDICT_CLANG");
  return clang_translate_with(chosen && *chosen ? chosen : CLVERDICT_DEFAULT_CLANG,
                              reference_arguments, source, profile, options, arena, translation,
                              error);
}
