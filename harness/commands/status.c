// Draws a campaign's progress. The panel is redrawn in place, below whatever was printed before. A
// new finding is a line of its own above it, which stays.
#include "harness/commands/status.h"

#include "oracles/support/base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double PANEL_SECONDS = 0.25, RATE_SECONDS = 2;
static const double FIRST_LINE_SECONDS = 2, LONGEST_LINE_SECONDS = 600;

// Gives the bug that has the finding `id`, if any.
static const Bug *group(StatusDisplay *display, const char *id, Arena *arena) {
  Bugs bugs =
      bugs_group(&display->docket.exhibits, display->baseline, &display->docket.decisions, arena);
  const Bug *own = NULL;
  display->bugs = display->new_bugs = 0;
  for (const Bug *bug = bugs.items; bug && bug < bugs.items + bugs.count; bug++) {
    display->bugs += bug->findings.count > 0;
    display->new_bugs += bug->state == BUG_NEW;
    for (size_t i = 0; i < bug->findings.count; i++)
      own = strcmp(bug->findings.items[i]->id, id) ? own : bug;
  }
  return own;
}

// The summary tells of any finding that cannot be read.
StatusDisplay status_begin(const char *out, const Baseline *baseline) {
  const char *terminal = getenv("TERM");
  bool is_terminal = isatty(STDERR_FILENO) && !(terminal && !strcmp(terminal, "dumb"));
  StatusDisplay display = {.baseline = baseline,
                           .is_terminal = is_terminal,
                           .next_time = is_terminal ? 0 : FIRST_LINE_SECONDS};
  docket_read(out, NULL, &display.arena, &display.docket, &(Error){0});
  group(&display, "", &display.arena);
  return display;
}

static void tell_finding(StatusDisplay *display, const char *id, const char *time, FILE *out) {
  Arena arena = {0};
  size_t saved = display->docket.exhibits.count;
  docket_read_finding(&display->docket, finding_folder(display->docket.out, id, &arena), NULL,
                      &display->arena, &(Error){0});
  const Bug *bug = group(display, id, &arena);
  fprintf(out, "[%s] finding %s", time, id);
  if (bug)
    fprintf(out, ", %s: %s",
            bug->state != BUG_NEW                                                ? "of a known bug"
            : bug->findings.count > 1 || display->docket.exhibits.count == saved ? "again"
                                                                                 : "a new bug",
            text_printable(bug->title, &arena));
  fputc('\n', out);
  arena_free(&arena);
}

static const char *duration(double seconds, Arena *arena) {
  unsigned whole = (unsigned)seconds;
  if (whole >= 86400)
    return arena_printf(arena, "%ud %uh %02um", whole / 86400, whole / 3600 % 24, whole / 60 % 60);
  return arena_printf(arena, "%u:%02u:%02u", whole / 3600, whole / 60 % 60, whole % 60);
}

static void update_rates(StatusDisplay *display, const Progress *progress) {
  if (!display->rates) {
    display->rates = ARENA_ARRAY(&display->arena, double, progress->target_count);
    display->compared = ARENA_ARRAY(&display->arena, uint64_t, progress->target_count);
  }
  double passed = progress->seconds - display->rate_time;
  if (passed < RATE_SECONDS)
    return;
  for (size_t t = 0; t < progress->target_count; t++) {
    display->rates[t] = (double)(progress->targets[t].compared - display->compared[t]) / passed;
    display->compared[t] = progress->targets[t].compared;
  }
  display->rate_time = progress->seconds;
}

static const char *programs(const Progress *progress, Arena *arena) {
  return progress->program_count == SIZE_MAX
             ? arena_printf(arena, "%zu", progress->programs_seen)
             : arena_printf(arena, "%zu of %zu", progress->programs_seen, progress->program_count);
}

static uint64_t finding_count(const Progress *progress) {
  uint64_t saved = progress->totals.findings;
  return saved > progress->findings.count ? saved : progress->findings.count;
}

static void write_line(const StatusDisplay *display, const Progress *progress, FILE *out,
                       Arena *arena) {
  const StoreTotals *totals = &progress->totals;
  fprintf(out,
          "[%s] programs %s, kernels checked %" PRIu64 ", cases %" PRIu64 ", branches %" PRIu64
          " of %" PRIu64 ", findings %" PRIu64,
          duration(progress->seconds, arena), programs(progress, arena), totals->checked,
          totals->compared, totals->branches_covered, totals->branches, finding_count(progress));
  fprintf(out, ", bugs %zu", display->bugs);
  for (size_t t = 0; t < progress->target_count; t++)
    fprintf(out, "; %s %.0f/s%s", progress->targets[t].target->about.id, display->rates[t],
            progress->targets[t].is_set_aside ? " (set aside)" : "");
  fputc('\n', out);
}

static int write_panel(const StatusDisplay *display, const Progress *progress, FILE *out,
                       Arena *arena) {
  enum { OWN_LINES = 6 };
  const StoreTotals *totals = &progress->totals;
  const char *quiet =
      progress->findings.count
          ? arena_printf(arena, "%s ago",
                         duration(progress->seconds - progress->last_finding, arena))
          : "none in this run";
  fprintf(out, "\033[1mclverdict\033[m  %s\n",
          progress->is_stopping ? "finishing" : "Ctrl-C stops, and loses nothing");
  fprintf(out, "  run time  %-20s programs  %s\n", duration(progress->seconds, arena),
          programs(progress, arena));
  fprintf(out, "     cases  %-20" PRIu64 "  kernels  %" PRIu64 " of %" PRIu64 " checked\n",
          totals->compared, totals->checked, totals->kernels);
  fprintf(out, "  findings  \033[%sm%-20" PRIu64 "\033[m branches  %" PRIu64 " of %" PRIu64 "\n",
          finding_count(progress) ? "1;31" : "", finding_count(progress), totals->branches_covered,
          totals->branches);
  fprintf(out, "  last new  %-20s     bugs  %zu, of which %zu new\n\n", quiet, display->bugs,
          display->new_bugs);
  // A panel that is taller than the screen cannot be taken back.
  struct winsize screen = {0};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &screen);
  int lines = OWN_LINES;
  for (size_t t = 0; t < progress->target_count && (!screen.ws_row || lines + 1 < screen.ws_row);
       t++, lines++) {
    const TargetProgress *target = &progress->targets[t];
    fprintf(out, "  %-30s %12" PRIu64 " %-8s %9.1f/s%s\n", target->target->about.id,
            target->compared, target->target->runs_kernels ? "cases" : "programs",
            display->rates[t], target->is_set_aside ? "  set aside" : "");
  }
  return lines;
}

static void erase_panel(StatusDisplay *display, FILE *out) {
  if (display->lines_drawn)
    fprintf(out, "\033[%dA\r\033[J", display->lines_drawn);
  display->lines_drawn = 0;
}

void status_show(void *context, const Progress *progress) {
  StatusDisplay *display = context;
  bool is_due = progress->seconds >= display->next_time;
  if (!is_due && display->findings_told == progress->findings.count)
    return;
  Arena arena = {0};
  Text text;
  FILE *out = text_begin(&text);
  erase_panel(display, out);
  for (; display->findings_told < progress->findings.count; display->findings_told++)
    tell_finding(display, progress->findings.items[display->findings_told],
                 duration(progress->seconds, &arena), out);
  update_rates(display, progress);
  if (display->is_terminal) {
    fputs("\033[?7l", out); // Long lines are cut rather than wrapped.
    display->lines_drawn = write_panel(display, progress, out, &arena);
    fputs("\033[?7h", out);
    display->next_time = progress->seconds + PANEL_SECONDS;
  } else if (is_due) {
    // Lines thin out, so that the log of a week is still short.
    write_line(display, progress, out, &arena);
    display->next_time += fmin(fmax(progress->seconds / 10, 5), LONGEST_LINE_SECONDS);
  }
  fputs(text_end(&text, &arena), stderr);
  arena_free(&arena);
}

void status_end(StatusDisplay *display) {
  erase_panel(display, stderr);
  arena_free(&display->arena);
}
