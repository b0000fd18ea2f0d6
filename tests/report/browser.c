// Speaks the DevTools protocol. With --remote-debugging-pipe, Chromium reads requests from
// descriptor 3 and writes replies and events to 4, each a JSON object that ends with a zero byte.
#include "tests/report/browser.h"

#include "oracles/support/base/json.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The caller releases it.
static json_t *receive(Browser *browser) {
  char *bytes = NULL;
  size_t room = 0;
  json_t *message =
      getdelim(&bytes, &room, 0, browser->replies) > 0 ? json_loads(bytes, 0, NULL) : NULL;
  const char *text = arena_printf(browser->arena, "%s", message ? bytes : "The browser has gone.");
  free(bytes);
  if (!message || json_object_get(message, "error") || strstr(text, "\"exceptionDetails\":"))
    fail_with("%s", text);
  return message;
}

// Releases `parameters`. Waits for the reply, and also for `event` unless that is NULL. Gives the
// reply's string `key`, or that of the object in its "result".
static const char *call_until(Browser *browser, const char *method, json_t *parameters,
                              const char *key, const char *event) {
  json_t *request = json_pack("{si ss so ss*}", "id", ++browser->last_request, "method", method,
                              "params", parameters, "sessionId", browser->session);
  json_dumpf(request, browser->requests, 0);
  json_decref(request);
  fputc(0, browser->requests);
  fflush(browser->requests);
  const char *value = NULL;
  while (!value || event) {
    json_t *message = receive(browser), *result = json_object_get(message, "result"),
           *inner = json_object_get(result, "result");
    if (json_count(message, "id") == browser->last_request)
      value = json_copy_text(inner ? inner : result, key, browser->arena);
    if (event && !strcmp(json_text(message, "method"), event))
      event = NULL;
    json_decref(message);
  }
  return value;
}

static void call(Browser *browser, const char *method, json_t *parameters) {
  call_until(browser, method, parameters, "", NULL);
}

void browser_start(Browser *browser, Fixture *fixture) {
  skip_without_program(fixture, "chromium");
  // It resolves no name, and so reaches no host.
  const char *arguments[] = {
      "chromium",
      "--headless",
      "--no-sandbox",
      "--disable-gpu",
      "--disable-background-networking",
      "--host-resolver-rules=MAP * ~NOTFOUND",
      "--remote-debugging-pipe",
      arena_printf(&fixture->arena, "--user-data-dir=%s", fixture_path(fixture, "profile")),
      NULL};
  int requests[2] = {0}, replies[2] = {0};
  assert_false(pipe2(requests, O_CLOEXEC) || pipe2(replies, O_CLOEXEC));
  signal(SIGPIPE, SIG_IGN);
  *browser = (Browser){&fixture->arena, .requests = fdopen(requests[1], "w"),
                       .replies = fdopen(replies[0], "r")};
  const int descriptors[] = {-1, -1, -1, requests[0], replies[1]};
  assert_ok(fixture, process_start(&(Command){.arguments = arguments}, descriptors,
                                   COUNT_OF(descriptors), &browser->process, &fixture->error));
  close(requests[0]);
  close(replies[1]);
  const char *tab = call_until(browser, "Target.createTarget",
                               json_pack("{ss}", "url", "about:blank"), "targetId", NULL);
  browser->session =
      call_until(browser, "Target.attachToTarget",
                 json_pack("{ss sb}", "targetId", tab, "flatten", true), "sessionId", NULL);
  call(browser, "Page.enable", json_object());
  call(browser, "Runtime.enable", json_object());
  call(browser, "Emulation.setFocusEmulationEnabled", json_pack("{sb}", "enabled", true));
}

void browser_stop(Browser *browser) {
  if (!browser->process.id)
    return;
  fclose(browser->requests);
  fclose(browser->replies);
  process_finish(&browser->process, NULL);
  *browser = (Browser){0};
}

const char *browser_ask(Browser *browser, const char *expression) {
  const char *script = arena_printf(
      browser->arena,
      "(async (all) => String(await (%s)))((selector) => [...document.querySelectorAll(selector)])",
      expression);
  return call_until(browser, "Runtime.evaluate",
                    json_pack("{ss sb}", "expression", script, "awaitPromise", true), "value",
                    NULL);
}

const char *browser_texts(Browser *browser, const char *selector) {
  return browser_ask(
      browser,
      arena_printf(browser->arena, "all(`%s`).map((one) => one.innerText).join('|')", selector));
}

// A new query makes it another document, even if only the fragment is new.
void browser_open(Browser *browser, const char *path, const char *fragment) {
  const char *address =
      arena_printf(browser->arena, "file://%s?%d%s", path, browser->last_request, fragment);
  call_until(browser, "Page.navigate", json_pack("{ss}", "url", address), "",
             "Page.loadEventFired");
}

void browser_resize(Browser *browser, int width) {
  call(browser, "Emulation.setDeviceMetricsOverride",
       json_pack("{si si si sb}", "width", width, "height", 800, "deviceScaleFactor", 1, "mobile",
                 false));
  // The page hears of it before it draws the next frame at that width.
  browser_ask(browser, arena_printf(browser->arena,
                                    "(async () => { do await new Promise(requestAnimationFrame); "
                                    "while (innerWidth !== %d); })()",
                                    width));
}

void browser_set_dark(Browser *browser, bool is_dark) {
  call(browser, "Emulation.setEmulatedMedia",
       json_pack("{s[{ss ss}]}", "features", "name", "prefers-color-scheme", "value",
                 is_dark ? "dark" : "light"));
}

void browser_go(Browser *browser, int steps) {
  browser_ask(browser, arena_printf(browser->arena,
                                    "new Promise((done) => { addEventListener('popstate', () => "
                                    "setTimeout(done)); history.go(%d); })",
                                    steps));
}

void browser_click(Browser *browser, const char *selector, const char *text) {
  const char *place = browser_ask(
      browser, arena_printf(browser->arena,
                            "((one) => { one.scrollIntoView({block: 'center'}); const box = "
                            "one.getBoundingClientRect();"
                            " return [box.x + box.width / 2, box.y + box.height / 2]; })"
                            "(all(`%s`).find((one) => one.innerText.includes(`%s`)))",
                            selector, text));
  char *comma;
  double x = strtod(place, &comma), y = strtod(comma + 1, NULL);
  for (int step = 0; step < 2; step++)
    call(browser, "Input.dispatchMouseEvent",
         json_pack("{ss sf sf ss si}", "type", step ? "mouseReleased" : "mousePressed", "x", x, "y",
                   y, "button", "left", "clickCount", 1));
}

void browser_focus(Browser *browser, const char *selector) {
  browser_ask(browser, arena_printf(browser->arena, "all(`%s`)[0].focus()", selector));
}

void browser_type(Browser *browser, const char *keys) {
  for (; *keys; keys++) {
    const char letter[] = {*keys, 0}, *name = *keys == '\r'   ? "Enter"
                                              : *keys == '\t' ? "Tab"
                                                              : letter;
    for (int step = 0; step < 2; step++)
      call(browser, "Input.dispatchKeyEvent",
           json_pack("{ss ss ss si}", "type", step ? "keyUp" : "keyDown", "key", name, "text",
                     letter, "windowsVirtualKeyCode", *keys <= ' ' ? *keys : 0));
  }
}

void browser_paste(Browser *browser) {
  call(browser, "Input.dispatchKeyEvent",
       json_pack("{ss s[s]}", "type", "keyDown", "commands", "paste"));
}
