// Whether a driver's text is what the work-items print. printout.c includes this file, and repro.c
// gets a copy, so it is C99.
//
// Each work-item has a pattern, in which \1 is one digit, \2 any run of the characters of a number,
// and \3 any run at all. OpenCL lets the texts of work-items be mixed in any way.
static int pattern_takes(char sign, char letter) {
  return sign == '\1'   ? letter >= '0' && letter <= '9'
         : sign == '\2' ? letter && strchr("0123456789abcdefABCDEFxXpP+-. inINtTyY", letter)
                        : sign == '\3' || sign == letter;
}

// `reached` says, for each length, whether so much of the text fits the pattern so far.
static int pattern_matches(const char *pattern, const char *text, char *reached) {
  size_t size = strlen(text), first = 0, end = 1;
  memset(reached, 0, size + 2);
  for (reached[0] = 1; *pattern && first < end; pattern++) {
    if (*pattern == '\2' || *pattern == '\3') {
      for (size_t i = first; i < end && i < size; i++)
        if (reached[i] && pattern_takes(*pattern, text[i])) {
          reached[i + 1] = 1;
          end += i + 1 == end;
        }
      continue;
    }
    for (size_t i = end++; i-- > first;)
      reached[i + 1] = (char)(reached[i] && i < size && pattern_takes(*pattern, text[i]));
    for (reached[first] = 0; first < end && !reached[first];)
      first++;
    while (first < end && !reached[end - 1])
      end--;
  }
  return first < end && reached[size];
}

static int pattern_is_spread_through(const char *pattern, const char *text) {
  for (pattern += strspn(pattern, "\2\3"); *pattern && *text; text++)
    if (pattern_takes(*pattern, *text))
      pattern += 1 + strspn(pattern + 1, "\2\3");
  return !*pattern;
}

// Whether the text has each character as often as the patterns together allow.
static int patterns_add_up(const char *const *patterns, size_t count, const char *text) {
  long wanted[256] = {0}, spare[256] = {0}, spare_digits = 0;
  for (size_t i = 0; i < count; i++)
    for (const char *at = patterns[i]; *at; at++)
      wanted[(unsigned char)*at]++;
  for (; *text; text++)
    spare[(unsigned char)*text]++;
  for (int letter = 4; letter < 256; letter++) {
    long extra = spare[letter] - wanted[letter];
    int is_digit = pattern_takes('\1', (char)letter);
    spare_digits += is_digit ? extra : 0;
    if (extra < 0 ||
        (extra && !is_digit && !wanted[3] && !(wanted[2] && pattern_takes('\2', (char)letter))))
      return 0;
  }
  return spare_digits == wanted[1] || (spare_digits > wanted[1] && (wanted[2] || wanted[3]));
}

// `room` has two bytes more than the text's length.
static int patterns_allow(const char *const *patterns, size_t count, const char *text, char *room) {
  if (count == 1)
    return pattern_matches(*patterns, text, room);
  for (size_t i = 0; i < count; i++)
    if (!pattern_is_spread_through(patterns[i], text))
      return 0;
  return patterns_add_up(patterns, count, text);
}
