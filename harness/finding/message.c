// Reads a failure's message from its summary and its log, which findings of every release have.
#include "harness/finding/message.h"

#include "harness/execute/log.h"
#include "harness/worker/protocol.h"
#include "oracles/support/base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

enum { TOP_FRAMES = 3, LONGEST_MESSAGE = 160 };

static bool is_frame(const char *line, size_t length) {
  char copy[256];
  snprintf(copy, sizeof copy, "%.*s", (int)length, line);
  return !strcmp(copy, KERNEL_FRAME) ||
         (strchr(copy, ' ') && strchr(copy, ' ') == strrchr(copy, ' ') &&
          (!fnmatch("*.so* *", copy, 0) || !fnmatch("clverdict-worker *", copy, 0)));
}

const char *message_backtrace(const Finding *finding) {
  const char *log = finding->log ? finding->log : "", *start = NULL;
  for (size_t length; *log; log += length + (log[length] == '\n')) {
    length = strcspn(log, "\n");
    start = !is_frame(log, length) ? NULL : start ? start : log;
  }
  return start ? start : log;
}

// Of "_ZN4llvm5Value4dumpEv", "llvm::Value::dump". Rust ends such a name with a hash.
static const char *demangle(const char *symbol, Arena *arena) {
  if (strncmp(symbol, "_Z", 2))
    return symbol;
  Strings parts = {0};
  char *at = (char *)symbol + strcspn(symbol, "123456789");
  for (size_t length; isdigit((unsigned char)*at) && (length = strtoul(at, &at, 10)) <= strlen(at);
       at += length)
    if (length != 17 || *at != 'h')
      LIST_PUSH(arena, parts, arena_string(arena, at, length));
  return text_join(parts, "::", arena);
}

const char *message_mangled_function(const char *log, Arena *arena) {
  const char *symbol = strstr(log, " _Z");
  return symbol ? demangle(arena_string(arena, symbol + 1, strcspn(symbol + 1, " ,\n")), arena)
                : NULL;
}

// The names among the top frames of the driver, if the very top one has a name.
static const char *named_frames(const char *frames, Arena *arena) {
  static const char *const plumbing[] = {"libc.so",          "libstdc++", "libgcc",
                                         "clverdict-worker", "libOpenCL", NULL};
  // Frames above the signal's trampoline, which the C library has, are a handler's.
  const char *handler = strstr(frames, "libc.so.6 syscall\n"),
             *trampoline = handler ? strstr(handler + 1, "\nlibc.so") : NULL;
  frames = trampoline ? trampoline + 1 : frames;
  Strings names = {0};
  for (size_t length, seen = 0; *frames && seen < TOP_FRAMES;
       frames += length + (frames[length] == '\n')) {
    const char *line = arena_string(arena, frames, length = strcspn(frames, "\n")),
               *name = strchr(line, ' ') + 1;
    if (log_mentions(line, plumbing))
      continue;
    if (*name == '+' && !seen)
      break;
    if (*name != '+')
      LIST_PUSH(arena, names, demangle(name, arena));
    seen++;
  }
  return text_join(names, " < ", arena);
}

// One check of a driver can fail for each of many built-in functions, and name it. The underscore
// keeps plain words such as "any" in the message.
static bool is_function_of_crash(const char *word, const Finding *finding, Arena *arena) {
  return (finding->kind == FAILURE_CRASH || finding->kind == FAILURE_BUILD_CRASH) &&
         strchr(word, '_') && strstr(finding->test.source.text, arena_printf(arena, "%s(", word));
}

// A word in quotes or after LLVM's % or @ belongs to the input if the source has it, unless it is
// only called there, as a built-in is.
static bool belongs_to_input(const char *word, const Finding *finding, Arena *arena) {
  const char *kernel = finding->test.input ? finding->test.input->kernel : NULL;
  if (strchr(word, '/') || strchr("%@", *word) || strchr(word, '#') || !strncmp(word, "_Z", 2) ||
      !fnmatch("*.c*:*", word, 0) || (kernel && strstr(word, arena_printf(arena, "_%s_", kernel))))
    return true;
  if (!strchr("'\"`", *word))
    return is_function_of_crash(word, finding, arena);
  const char *name = arena_string(arena, word + 1, strcspn(word + 1, "'\"`")),
             *use = *name ? strstr(finding->test.source.text, name) : NULL;
  return use && (use[strlen(name)] != '(' || (use > finding->test.source.text + 1 &&
                                              use[-1] == ' ' && isalnum((unsigned char)use[-2])));
}

static const char *without_input(const char *complaint, const Finding *finding, Arena *arena) {
  static const char *const starts[] = {"Assertion", "panicked at"};
  for (size_t i = 0; i < COUNT_OF(starts); i++)
    complaint = strstr(complaint, starts[i]) ? strstr(complaint, starts[i]) : complaint;
  Strings kept = {0};
  char *words = (char *)log_normalise(complaint, arena), *rest;
  for (const char *word = strtok_r(words, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
    if (!belongs_to_input(word, finding, arena))
      LIST_PUSH(arena, kept, word);
  const char *text = text_join(kept, " ", arena),
             *end = strlen(text) > LONGEST_MESSAGE ? memrchr(text, ' ', LONGEST_MESSAGE) : NULL;
  size_t length = end ? (size_t)(end - text) : strlen(text);
  while (length && strchr(".,: []", text[length - 1]))
    length--;
  return arena_string(arena, text, length);
}

// LLVM's last words list the passes that were running, the innermost last.
static const char *running_pass(const char *log, Arena *arena) {
  static const char mark[] = "Running pass ";
  const char *last = NULL;
  while ((log = strstr(log, mark)))
    last = log += strlen(mark);
  return last && strchr("'\"", *last) ? arena_string(arena, last + 1, strcspn(last + 1, "'\"<(\n"))
                                      : "";
}

Message message_of(const Finding *finding, Arena *arena) {
  static const char *const damaged_heap[] = {"corrupt",      "free()",         "malloc",
                                             "munmap_chunk", "stack smashing", NULL};
  // These end many different faults.
  static const char *const vague[] = {"submit a bug report",
                                      "unwrap()",
                                      "Internal Compiler Error",
                                      "warning",
                                      "generated",
                                      "clFinish",
                                      "clEnqueueRead",
                                      "Compilation started",
                                      NULL};
  const char *summary = finding->summary ? finding->summary : "",
             *log = finding->log ? finding->log : "";
  const char *frames = message_backtrace(finding), *complaint = strstr(summary, ": ");
  Message message = {"", .pass = running_pass(log, arena)};
  complaint = complaint ? complaint + 2 : "";
  if (finding->kind == FAILURE_CRASH || finding->kind == FAILURE_BUILD_CRASH) {
    bool has_given_up =
        log_shows_failed_check(log) || strstr(summary, "SIGABRT") || !strstr(summary, "SIG");
    // A kernel may call into the driver, whose own check then says more than the backtrace does.
    bool is_by_kernel = strstr(frames, KERNEL_FRAME) && !log_shows_failed_check(complaint);
    message.is_in_kernel =
        finding->kind == FAILURE_CRASH &&
        (is_by_kernel || log_mentions(complaint, damaged_heap) || (!*frames && !has_given_up));
    if (!message.is_in_kernel)
      message.text = has_given_up && *complaint ? without_input(complaint, finding, arena)
                                                : named_frames(frames, arena);
  } else if (finding->kind == FAILURE_API_ERROR) {
    message.text = summary;
  } else if (finding->kind == FAILURE_BUILD_REJECTS_VALID ||
             finding->kind == FAILURE_BUILD_ACCEPTS_INVALID) {
    message.text = without_input(complaint, finding, arena);
    const char *function =
        message_mangled_function(arena_printf(arena, "%s %s", complaint, log), arena);
    if (function)
      message.text = arena_printf(arena, "%s (%s)", message.text, function);
  }
  message.is_telling = *message.text && !log_mentions(message.text, vague);
  return message;
}
