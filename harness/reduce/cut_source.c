// What a source weighs, and the cut that only lays it out.
#include "harness/reduce/cuts.h"

#include <ctype.h>

// A CLK_ constant's number is the driver's, and the oracle cannot see it in a folded conversion. So
// no cut may move one into a statement that has no use for it.
static uint64_t count_stray_constants(const char *text) {
  static const char *const users[] = {"barrier",           "fence", "sampler_t", "read_image",
                                      "get_image_channel", "case",  "#define"};
  uint64_t count = 0;
  for (size_t length = 0; *text; text += length + (text[length] != '\0')) {
    length = strcspn(text, ";{}");
    bool is_stray = memmem(text, length, "CLK_", 4);
    for (size_t i = 0; is_stray && i < COUNT_OF(users); i++)
      is_stray = !memmem(text, length, users[i], strlen(users[i]));
    count += is_stray;
  }
  return count;
}

uint64_t weigh_text(const char *text) {
  uint64_t weight = 0;
  for (const char *c = text; *c; c++)
    if (!isspace((unsigned char)*c))
      weight += 1U + (isalpha((unsigned char)*c) && (c == text || !isalnum((unsigned char)c[-1])));
  return weight;
}

// A subscript that is not 0 makes a buffer longer.
static uint64_t count_offsets(const char *text) {
  uint64_t count = 0;
  for (; (text = strchr(text, '[')); text++)
    count += text[1] >= '1' && text[1] <= '9';
  return count;
}

uint64_t weigh_source(const char *text) {
  return weigh_text(text) + count_offsets(text) + (count_stray_constants(text) << 32);
}

bool cut_layout(const CutInput *best, size_t number, Arena *arena, TestCase *proposal) {
  return !number && propose_source(proposal, syntax_print(best->syntax, NULL, arena));
}
