// Asks each --worker for its machine and its drivers, and then about each driver. The table of
// driver families is ours, and the variables are the far machine's.
#include "harness/execute/remote/remote.h"

#include "harness/execute/opencl/opencl.h"
#include "harness/execute/remote/channel.h"
#include "harness/execute/remote/messages.h"
#include "oracles/support/base/parallel.h"
#include "oracles/support/base/text.h"

enum { LONGEST_NAME = 32 };

// Over a connection of its own.
static bool ask_once(Host *host, const RemoteRequest *request, Arena *arena, RemoteReply *reply,
                     Error *why) {
  Channel channel = {host,
                     .waiting = request->kind == REMOTE_LIST ? WAITS_FOR_FIRST : WAITS_FOR_REBOOT};
  Bytes out = {0}, in = {0};
  request_write(request, &out);
  bool ok = (channel_ask(&channel, &out, SENT_WHOLE, 0, &in) == CHANNEL_ANSWERED ||
             error_set(why, "%s", channel.why.message)) &&
            (reply_read(request, &in, arena, reply) || error_set(why, REMOTE_MALFORMED)) &&
            (!reply->error || error_set(why, "%s", reply->error));
  channel_close(&channel);
  bytes_free(&out);
  bytes_free(&in);
  return ok;
}

typedef struct {
  Host *host;
  Strings icds;
  size_t number; // Among the options' workers.
  bool has_answered;
  RemoteReply reply;
  Error why;
  Arena arena;
} Listing;

static void *list_machine(void *context) {
  Listing *listing = context;
  listing->has_answered =
      ask_once(listing->host, &(RemoteRequest){REMOTE_LIST, .icds = listing->icds}, &listing->arena,
               &listing->reply, &listing->why) &&
      (listing->reply.icds.count ||
       error_set(&listing->why, "no OpenCL driver is installed there"));
  return NULL;
}

// It goes into the names of folders.
static const char *short_name(const char *host_name, Arena *arena) {
  const char *name =
      text_slug(arena_printf(arena, "%.*s", (int)strcspn(host_name, "."), host_name), arena);
  return arena_printf(arena, "%.*s", LONGEST_NAME, *name ? name : "worker");
}

static void add_machine(const Listing *listing, const TargetOptions *options, TargetList *blanks,
                        Arena *arena) {
  Host *host = listing->host;
  Target machine = target_blank(&remote_kind, driver_for_library("", arena), arena);
  machine.host = host;
  machine.about.worker = host->command;
  machine.requests =
      UINT64_C(1) << (options->patterns.count + options->icds.count + listing->number);
  if (!listing->has_answered) {
    machine.about.id = "worker";
    machine.about.icd = host->command;
    machine.error = arena_printf(arena, "%s", listing->why.message);
    LIST_PUSH(arena, *blanks, machine);
    return;
  }
  host->name = short_name(listing->reply.host_name, arena);
  host->environment = listing->reply.environment;
  machine.about.machine = text_printable(listing->reply.machine, arena);
  opencl_add_blanks(&machine, listing->reply.icds, options, blanks, arena);
}

bool remote_list(const TargetOptions *options, TargetList *blanks, Arena *arena, Error *error) {
  LIST(Listing) listings = {0};
  for (size_t i = 0; i < options->workers.count; i++) {
    const char *command = options->workers.items[i];
    if (!text_count_nonblank(command))
      return error_set(error, "--worker needs a command, or the word " LOCAL_WORKER);
    if (text_is_among(command, (Strings){options->workers.items, i, i}))
      return error_set(error, "--worker %s is given twice", text_shell_word(command, arena));
    if (strcmp(command, LOCAL_WORKER))
      LIST_PUSH(arena, listings, {host_create(command, arena), options->icds, .number = i});
  }
  if (listings.count)
    parallel_for_each(listings.items, listings.count, sizeof(Listing), list_machine);
  for (size_t i = 0; i < listings.count; i++) {
    arena_adopt(arena, &listings.items[i].arena);
    add_machine(&listings.items[i], options, blanks, arena);
  }
  return true;
}

TargetList remote_describe(const Target *blank, Arena *arena) {
  RemoteReply reply = {0};
  Error why = {REMOTE_MALFORMED};
  bool has_answered = ask_once(blank->host, &(RemoteRequest){REMOTE_DESCRIBE, .target = blank},
                               arena, &reply, &why);
  return opencl_read_devices(blank, has_answered ? reply.description : NULL, &why, arena);
}
