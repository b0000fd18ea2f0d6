// A launch that could not be checked is always named, also where the kernel's other launches pass.
#include "harness/commands/check/kernels.h"

#include "oracles/support/base/text.h"

#include <inttypes.h>

enum { MOST_PROBLEMS_SHOWN = 8 };

KernelVerdict kernel_verdict_begin(const CapturedKernel *captured, Arena *arena) {
  KernelVerdict kernel = {captured, LAUNCH_UNSUPPORTED, "no launch of it was chosen", .path = ""};
  kernel.results[LAUNCH_UNSUPPORTED] = captured->missed;
  if (captured->missed)
    kernel.reason = kernel.gap = arena_printf(arena, "not captured: %s", captured->reason);
  return kernel;
}

static void add_problem(KernelVerdict *kernel, const char *path, const LaunchProblem *problem,
                        Arena *arena) {
  for (size_t i = 0; i < kernel->problems.count; i++) {
    KernelProblem *known = &kernel->problems.items[i];
    if (known->problem.line == problem->line && !strcmp(known->problem.kind, problem->kind) &&
        !strcmp(known->problem.file, problem->file)) {
      known->cases++;
      return;
    }
  }
  LIST_PUSH(arena, kernel->problems, {*problem, 1, path});
}

void kernel_verdict_add(KernelVerdict *kernel, const char *path, const LaunchVerdict *launch,
                        Arena *arena) {
  if (launch->result < kernel->result || !*kernel->path ||
      (launch->result == kernel->result && !*kernel->reason)) {
    kernel->result = launch->result;
    kernel->reason = launch->reason;
    kernel->path = path;
  }
  if (launch->result >= LAUNCH_UNDECIDED && (!kernel->gap || launch->was_last))
    kernel->gap = launch->reason;
  kernel->results[launch->result]++;
  for (size_t i = 0; i < SHARPNESS_COUNT; i++)
    kernel->elements[i] += launch->elements[i];
  for (size_t i = 0; i < launch->problems.count; i++)
    add_problem(kernel, path, &launch->problems.items[i], arena);
  for (size_t i = 0; i < launch->findings.count; i++)
    if (!text_is_among(launch->findings.items[i], kernel->findings))
      LIST_PUSH(arena, kernel->findings, launch->findings.items[i]);
}

static size_t count_gaps(const KernelVerdict *kernel) {
  return kernel->results[LAUNCH_UNDECIDED] + kernel->results[LAUNCH_UNSUPPORTED];
}

static size_t count_checked(const KernelVerdict *kernel) {
  return kernel->captured->cases.count + kernel->captured->missed - count_gaps(kernel);
}

static const char *whole_reason(const KernelVerdict *kernel, const char *reason, Arena *arena) {
  if (!kernel->gap || kernel->gap == kernel->reason)
    return reason;
  return arena_printf(arena, "%s%s%zu could not be checked%s: %s", reason, *reason ? "; " : "",
                      count_gaps(kernel), count_gaps(kernel) > 1 ? ", of which one" : "",
                      kernel->gap);
}

json_t *kernel_verdict_json(const KernelVerdict *kernel, Arena *arena) {
  json_t *problems = json_array(), *results = json_object();
  for (size_t i = 0; i < kernel->problems.count; i++) {
    const KernelProblem *one = &kernel->problems.items[i];
    json_array_append_new(
        problems, json_pack("{ss so si so ss sI so}", "kind", one->problem.kind, "file",
                            text_to_json(one->problem.file), "line", one->problem.line, "message",
                            text_to_json(one->problem.message), "advice", one->problem.advice,
                            "cases", (json_int_t)one->cases, "case", text_to_json(one->path)));
  }
  for (LaunchResult result = 0; result < LAUNCH_RESULT_COUNT; result++)
    json_object_set_new(results, launch_result_name(result),
                        json_integer((json_int_t)kernel->results[result]));
  return json_pack("{so sI sI ss so so so so so so}", "name", text_to_json(kernel->captured->name),
                   "launches", (json_int_t)kernel->captured->launches, "checked",
                   (json_int_t)count_checked(kernel), "result", launch_result_name(kernel->result),
                   "reason", text_to_json(whole_reason(kernel, kernel->reason, arena)), "case",
                   text_to_json(kernel->path), "results", results, "problems", problems, "elements",
                   cli_elements_json(kernel->elements), "findings",
                   json_of_texts(kernel->findings));
}

static void print_lines(const char *text, Arena *arena) {
  Strings lines = text_split(text, "\n", arena);
  for (size_t i = 0; i < lines.count; i++)
    printf("    %s\n", text_printable(lines.items[i], arena));
}

void kernel_verdict_print(const KernelVerdict *kernel, Arena *arena) {
  const CapturedKernel *captured = kernel->captured;
  const size_t *elements = kernel->elements;
  bool is_left_out = !captured->cases.count && !captured->missed;
  printf("%-11s %s: %zu of %" PRIu64 " launch%s checked",
         is_left_out ? "not chosen" : launch_result_name(kernel->result),
         text_printable(captured->name, arena), count_checked(kernel), captured->launches,
         captured->launches == 1 ? "" : "es");
  if (elements[SHARPNESS_EXACT] || elements[SHARPNESS_BOUNDED] || elements[SHARPNESS_UNCHECKED])
    printf("; values: %zu exact, %zu bounded, %zu unchecked", elements[SHARPNESS_EXACT],
           elements[SHARPNESS_BOUNDED], elements[SHARPNESS_UNCHECKED]);
  putchar('\n');
  if (is_left_out)
    return;
  for (size_t i = 0; i < kernel->problems.count && i < MOST_PROBLEMS_SHOWN; i++) {
    const LaunchProblem *problem = &kernel->problems.items[i].problem;
    print_lines(problem->shown, arena);
    if (*problem->advice)
      printf("    likely mend: %s\n", problem->advice);
  }
  if (kernel->problems.count > MOST_PROBLEMS_SHOWN)
    printf("    and %zu more, which --json lists\n", kernel->problems.count - MOST_PROBLEMS_SHOWN);
  // The reason for an undefined launch begins with its first problem, which stands above.
  const char *reason = kernel->reason;
  for (size_t i = 0;
       kernel->result == LAUNCH_UNDEFINED && i < kernel->problems.count && reason == kernel->reason;
       i++) {
    const char *message = kernel->problems.items[i].problem.message,
               *found = strstr(reason, message);
    reason = found ? found + strlen(message) + strspn(found + strlen(message), "; ") : reason;
  }
  // That reason may be of a repair, which says nothing of another launch's problems.
  if (*reason && kernel->problems.count &&
      kernel->problems.items[kernel->problems.count - 1].path != kernel->path)
    reason = arena_printf(arena, "of the launch below: %s", reason);
  print_lines(whole_reason(kernel, reason, arena), arena);
  if (kernel->result != LAUNCH_PASS && *kernel->path)
    printf("    launch: %s\n", text_printable(kernel->path, arena));
}
