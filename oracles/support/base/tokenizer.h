// Splits C text into preprocessing tokens (C99 6.4), for the code that reads a source without
// compiling it. It takes any text, expands no macro, evaluates no #if, and allocates nothing:
//
//   for (PpToken token = pp_first(text); token.kind != PP_END; token = pp_next(token))
//
// It knows no digraphs, trigraphs or <header names>, and the L of L"text" is a token of its own.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  PP_END,
  PP_NEWLINE, // One that is in no comment and is not spliced away by a backslash.
  PP_IDENTIFIER,
  PP_NUMBER,
  PP_CHARACTER, // This and a string end with their line, if the closing quote is missing.
  PP_STRING,
  PP_PUNCTUATOR, // Also any character that is nothing else.
} PpKind;

typedef struct {
  PpKind kind;
  const char *start, *end; // In the text, so there may be line splices between them.
  bool is_spaced;          // It begins a line, or white space or a comment came before it.
  bool begins_line;
  const char *directive; // From a directive's # to its last token: where its name starts. Or NULL.
} PpToken;

// `text` is at the start of a line.
PpToken pp_first(const char *text);
// After the end comes the end again.
PpToken pp_next(PpToken token);
// Past the next PP_NEWLINE, or the end of the text.
const char *pp_next_line(const char *line);

bool pp_is(PpToken token, const char *spelling);
bool pp_is_directive(PpToken token, const char *name);
bool pp_is_identifier_character(char character);

// Writes the token as a string, without its line splices, and returns that string's length.
size_t pp_copy(PpToken token, char *out);
