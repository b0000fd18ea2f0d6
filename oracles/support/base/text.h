// Text as users save it, brought to one form: UTF-8, no byte-order mark, lines that end in \n.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/base/limit.h"

#include <jansson.h>
#include <stdio.h>

// Reads a file of up to `limit` bytes. What is not UTF-8 is taken as Latin-1; UTF-16 and binary
// files are errors. NULL on failure.
char *text_read(const char *path, size_t limit, Arena *arena, Error *error);
// The same for a size that a flag can raise.
char *text_read_within(const char *path, const Limits *limits, Limit limit, Arena *arena,
                       Error *error);

// The next word of build options, in which double quotes keep spaces. NULL at the end.
const char *text_next_option(const char **text, Arena *arena);
// The value of an `option` such as -I, without quotes: its rest, or else the next word. Or NULL.
const char *text_option_value(const char *option, const char **text, Arena *arena);

bool text_is_among(const char *text, Strings list);
// Whether `name` matches one of the shell patterns, or there are none.
bool text_is_selected(const char *name, Strings patterns);

// The pieces between runs of any of `separators`.
Strings text_split(const char *text, const char *separators, Arena *arena);
const char *text_join(Strings pieces, const char *separator, Arena *arena);
size_t text_count_nonblank(const char *text);
// Lower-case letters, digits and dots, with one dash for each run of anything else.
const char *text_slug(const char *text, Arena *arena);
// With a space for each control character, so that it cannot steer a terminal.
const char *text_printable(const char *text, Arena *arena);

// `word`, in quotes if a shell needs them.
const char *text_shell_word(const char *word, Arena *arena);

// A C string literal, with one piece for each line if there is an `indent`.
char *text_c_literal(const char *bytes, const char *indent, Arena *arena);

// For an attribute or for content. What XML cannot hold, or may not be UTF-8, becomes "?".
char *text_to_xml(const char *text, Arena *arena);

// A JSON string of any bytes, such as a file's name or a driver's message. NULL gives "".
json_t *text_to_json(const char *text);
json_t *json_of_texts(Strings texts);

// Parses the contents of the file `path`. NULL on failure. The caller releases the result.
json_t *text_parse_json(const char *path, const char *text, Error *error);
// Whether a stored object's "format" is one that we read: from 1 to `format`.
bool text_has_format(const json_t *object, int format, Error *error);

// Text written through stdio. The struct must stay where it is until text_end().
typedef struct {
  FILE *stream;
  char *bytes;
  size_t size;
} Text;

FILE *text_begin(Text *text);
char *text_end(Text *text, Arena *arena);

// Skips UTF-8's byte order mark, if the text begins with one.
char *text_after_mark(char *text);
