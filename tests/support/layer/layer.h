// What the tests' OpenCL layers share. Each is loaded through OPENCL_LAYERS.
#pragma once

#include <CL/cl_layer.h>

// The driver's functions. The loader gives a layer no other place for them.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
extern cl_icd_dispatch next;

// Each layer defines this, and fills in the functions that it replaces.
void layer_install(cl_icd_dispatch *own);
