// The one driver that the ICD loader shows this process, and its devices.
#pragma once

#include "harness/worker/protocol.h"
#include "harness/worker/query.h"

typedef struct {
  cl_device_id id;
  cl_context context;
  cl_command_queue queue;
  size_t alignment; // In bytes.
  cl_ulong local_bytes;
} Device;

// "CL_INVALID_VALUE", or "error -1000".
const char *error_name(cl_int code, Arena *arena);
// True for CL_SUCCESS. Otherwise `status` names the call and its error, unless it has one already.
bool call_succeeded(Status *status, const char *call, cl_int code);

// Devices are numbered through all of the driver's platforms.
bool device_open(unsigned index, Device *device, Status *status);
size_t device_largest_group(const Device *device, cl_kernel kernel);

// Writes {"devices": [...]}, each with what a Target needs; or {"error": why the driver does not
// load}.
void devices_describe(FILE *out, const char *library);
