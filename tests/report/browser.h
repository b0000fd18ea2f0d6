// Headless Chromium, used as a reader would: with a mouse, keys, and Back and Forward. Whatever
// goes wrong fails the running test, as does an error in the page's script.
#pragma once

#include "tests/support/command.h"

#include <stdio.h>

typedef struct {
  Arena *arena;
  Process process;
  FILE *requests, *replies;
  const char *session;
  int last_request;
} Browser;

void browser_start(Browser *browser, Fixture *fixture);
// A zeroed browser may be stopped too.
void browser_stop(Browser *browser);

// Loads the file afresh. `fragment` is "" or begins with "#".
void browser_open(Browser *browser, const char *path, const char *fragment);
void browser_resize(Browser *browser, int width);
void browser_set_dark(Browser *browser, bool is_dark);
// -1 for Back, and 1 for Forward.
void browser_go(Browser *browser, int steps);

// The value of a JavaScript expression as a string. It may use all(selector), an array of elements.
const char *browser_ask(Browser *browser, const char *expression);
// The visible texts of the elements that match, with "|" between them.
const char *browser_texts(Browser *browser, const char *selector);

// Clicks on the first element that matches, and has `text` in it.
void browser_click(Browser *browser, const char *selector, const char *text);
void browser_focus(Browser *browser, const char *selector);
// Types ASCII into the element that has the focus. In a menu, that chooses an option.
void browser_type(Browser *browser, const char *keys);
// Pastes the clipboard there.
void browser_paste(Browser *browser);
