// Reads the disassembly, whose lines are "OPCODE OPERANDS" or "%RESULT = OPCODE OPERANDS".
#include "harness/finding/module_features.h"

#include "oracles/support/base/text.h"

#include <fnmatch.h>

// A NULL feature is the opcode itself, as a built-in is its name.
static const struct {
  const char *opcode, *feature;
} patterns[] = {{"OpControlBarrier", "barrier"},
                {"OpBranchConditional", "branch"},
                {"OpSwitch", "switch"},
                {"Op[SUF]Div", "divide"},
                {"Op[SU]Mod", "divide"},
                {"OpSRem", "divide"},
                {"OpF[AMS][dlu][dlb]", "float"},
                {"OpVector*", "vector"},
                {"OpAtomic*", "atomic"},
                {"OpImageRead", "read_image"},
                {"OpImageSample*", "read_image"},
                {"OpImageWrite", "write_image"},
                {"OpConvert[FSU]To[FSU]", "convert"},
                {"OpGroup*", NULL},
                {"OpSubgroup*", NULL},
                {"OpBit[FRC]*", NULL},
                {"Op*Dot*", NULL},
                {"OpSpecConstant*", NULL}};

static const char *feature_of(Strings words, Strings labels) {
  const char *opcode = words.items[0];
  if (!strcmp(opcode, "OpExtInst") && words.count > 3)
    return strncmp(words.items[3], "Debug", strlen("Debug")) ? words.items[3] : NULL;
  if (!strcmp(opcode, "OpTypePointer") && words.count > 1 && !strcmp(words.items[1], "Workgroup"))
    return "local";
  for (size_t i = 1; !strncmp(opcode, "OpBranch", strlen("OpBranch")) && i < words.count; i++)
    if (text_is_among(words.items[i], labels))
      return "loop";
  for (size_t i = 0; i < COUNT_OF(patterns); i++)
    if (!fnmatch(patterns[i].opcode, opcode, 0))
      return patterns[i].feature ? patterns[i].feature : opcode;
  return NULL;
}

Strings module_features(const Source *source, Arena *arena) {
  Strings lines = text_split(module_assembly(source, arena), "\n", arena), labels = {0},
          features = {0};
  for (size_t i = 0; i < lines.count; i++) {
    Strings words = text_split(lines.items[i], " ", arena);
    if (words.count > 2 && *words.items[0] == '%') {
      labels.count *= strcmp(words.items[2], "OpFunction") != 0;
      if (!strcmp(words.items[2], "OpLabel"))
        LIST_PUSH(arena, labels, words.items[0]);
      words = (Strings){words.items + 2, words.count - 2, 0};
    }
    const char *feature = words.count ? feature_of(words, labels) : NULL;
    if (feature)
      LIST_PUSH(arena, features, feature);
  }
  return features;
}
