// The only process that loads a driver. Whoever starts it picks the driver through the ICD loader's
// variables, decides which programs stay built, and ends it by killing it.
#pragma once

// Takes one of these command lines, and returns only for another:
//
//   clverdict-worker describe LIBRARY   prints the driver's devices as JSON
//   clverdict-worker serve DEVICE       answers requests: see protocol.h
int serve_main(int count, char **arguments);
