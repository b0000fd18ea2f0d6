// Scans C text one token at a time. A line splice, which is a backslash and a newline, may stand
// even inside a token. So all text is read through peek() and step(), which pass over splices.
#include "oracles/support/base/tokenizer.h"

#include <ctype.h>
#include <string.h>

static const char *past_splices(const char *at) {
  while (at[0] == '\\' && at[1] == '\n')
    at += 2;
  return at;
}

static char peek(const char *at) {
  return *past_splices(at);
}

// Stays at the end of the text.
static const char *step(const char *at) {
  at = past_splices(at);
  return at + (*at != '\0');
}

// The end of `spelling` if the text at `at` begins with it, or NULL.
static const char *match(const char *at, const char *spelling) {
  for (; *spelling; at = step(at))
    if (peek(at) != *spelling++)
      return NULL;
  return at;
}

static bool is_line_end(const char *at) {
  return !peek(at) || peek(at) == '\n';
}

// Past one comment or one blank that is no newline; NULL if `at` is at neither.
static const char *past_blank(const char *at) {
  const char *inside = NULL;
  if ((inside = match(at, "//"))) {
    while (!is_line_end(inside))
      inside = step(inside);
  } else if ((inside = match(at, "/*"))) {
    while (peek(inside) && !match(inside, "*/"))
      inside = step(inside);
    inside = step(step(inside));
  }
  return !is_line_end(at) && isspace((unsigned char)peek(at)) ? step(at) : inside;
}

bool pp_is_identifier_character(char character) {
  return isalnum((unsigned char)character) || character == '_' || character == '$' ||
         character & 0x80;
}

// Finds the kind and the end of the token that begins at `token->start`.
static void scan(PpToken *token) {
  static const char *const long_punctuators[] = {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>",
                                                 "<=",  ">=",  "==",  "!=", "&&", "||", "+=", "-=",
                                                 "*=",  "/=",  "%=",  "&=", "|=", "^=", "##", NULL};
  char first = *token->start;
  const char *at = step(token->start), *longer = NULL;
  if (is_line_end(token->start)) {
    token->kind = first ? PP_NEWLINE : PP_END;
  } else if (first == '"' || first == '\'') {
    token->kind = first == '"' ? PP_STRING : PP_CHARACTER;
    while (!is_line_end(at) && peek(at) != first)
      at = step(peek(at) == '\\' && !is_line_end(step(at)) ? step(at) : at);
    at = is_line_end(at) ? at : step(at);
  } else if (isdigit((unsigned char)(first == '.' ? peek(at) : first))) {
    token->kind = PP_NUMBER;
    while (pp_is_identifier_character(peek(at)) || peek(at) == '.' ||
           ((peek(at) == '+' || peek(at) == '-') && strchr("eEpP", at[-1])))
      at = step(at);
  } else if (pp_is_identifier_character(first)) {
    token->kind = PP_IDENTIFIER;
    while (pp_is_identifier_character(peek(at)))
      at = step(at);
  } else {
    token->kind = PP_PUNCTUATOR;
    for (size_t i = 0; !longer && long_punctuators[i]; i++)
      longer = match(token->start, long_punctuators[i]);
  }
  token->end = longer ? longer : at;
}

PpToken pp_first(const char *text) {
  return pp_next((PpToken){PP_NEWLINE, .end = text});
}

PpToken pp_next(PpToken token) {
  PpToken next = {.start = token.end, .begins_line = token.kind == PP_NEWLINE};
  for (const char *past = NULL; (past = past_blank(next.start));)
    next.start = past;
  next.is_spaced = next.begins_line || next.start != token.end;
  next.start = past_splices(next.start);
  scan(&next);
  if (next.begins_line && pp_is(next, "#"))
    next.directive = pp_next(next).start;
  else if (!is_line_end(next.start))
    next.directive = token.directive;
  return next;
}

const char *pp_next_line(const char *line) {
  PpToken token = pp_first(line);
  while (token.kind != PP_NEWLINE && token.kind != PP_END)
    token = pp_next(token);
  return token.end;
}

bool pp_is(PpToken token, const char *spelling) {
  return match(token.start, spelling) == token.end;
}

bool pp_is_directive(PpToken token, const char *name) {
  const char *end = token.directive ? match(token.directive, name) : NULL;
  return end && !pp_is_identifier_character(peek(end));
}

size_t pp_copy(PpToken token, char *out) {
  size_t length = 0;
  for (const char *at = token.start; at < token.end; at = step(at))
    out[length++] = peek(at);
  out[length] = '\0';
  return length;
}
