// Runs clang as a device's compiler would see the source, and gives back unoptimised IR.
#pragma once

#include "oracles/compiler/clang/options.h"
#include "oracles/compiler/lower/lower.h"

typedef struct {
  const char *ir; // NULL if the source is invalid.
  size_t ir_size;
  const char *log;
  const char *first_error;
  LIST(FlaggedLine) flagged;
} Translation;

// False if clang could not do its work, or not within the limits of the source.
bool clang_translate(const Source *source, const Profile *profile, const BuildOptions *options,
                     Arena *arena, Translation *translation, Error *error);
// The same with another clang, and other `arguments` for what it makes: a program for a driver.
bool clang_translate_with(const char *clang, const char *arguments, const Source *source,
                          const Profile *profile, const BuildOptions *options, Arena *arena,
                          Translation *translation, Error *error);
