// Tests that a user gives us: case.json, piglit and Oclgrind .sim files, read into one type.
// The last two do not say what kind each argument is, so a test becomes a case only once its
// kernel's signature is known.
#pragma once

#include "oracles/support/formats/expected.h"
#include "oracles/support/formats/source_file.h"
#include "oracles/support/model/profile.h"

// What a file asks of a device. Zeroes ask nothing.
typedef struct {
  unsigned min_c_version, max_c_version;         // 120, 200, ...
  const char *extensions;                        // Separated by spaces.
  const char *platform_pattern, *device_pattern; // POSIX extended regular expressions.
  bool images;
} Requirements;

// A piglit comment of the form "# key: value".
typedef struct {
  const char *key, *value;
} Remark;

typedef struct SimArgument SimArgument;

typedef struct {
  const char *name;
  Case partial; // Its kernel and range are final. For its arguments, call given_case().
  const SimArgument *sim_arguments;
  const Expected *expected;
  size_t expected_count;
  bool expects_mismatch; // piglit's expect_test_fail.
  const Remark *remarks; // Those of [config], then its own.
  size_t remark_count;
  const char *recording; // The path of a captured launch's recording.json; or NULL.
} GivenTest;

typedef struct {
  const char *path, *name;
  Source source;
  const char *options; // The file's own build options.
  Requirements requirements;
  bool expects_rejection; // The source must not build.
  const GivenTest *tests; // With none, the file tests only the build.
  size_t test_count;
  const Remark *remarks; // Those of [config].
  size_t remark_count;
} Given;

// Whether `path` is a test rather than a bare kernel: .json, .sim, .program_test, or a source file
// with a piglit header.
bool given_is_test(const char *path, const SourceOptions *options);
// Reads a test and loads its source. `options` may be NULL. Errors begin with the path.
bool given_read(const char *path, const SourceOptions *options, Arena *arena, Given *given,
                Error *error);

// Whether the device meets the requirements; if not, `why` says so. Without a device, its
// `platform` and `device` names are NULL and match no pattern.
bool given_suits(const Given *given, const Profile *profile, const char *platform,
                 const char *device, Error *why);
// The file's build options, with the -cl-std that its requirements call for on that device.
const char *given_options(const Given *given, const Profile *profile, Arena *arena);
// The test as a case that fits `signature`. It shares its bytes with the test.
bool given_case(const GivenTest *test, const Signature *signature, Arena *arena, Case *input,
                Error *error);
// Names the first argument whose values are in a type that the kernel reads as another; or "".
const char *given_warning(const Case *input, const Signature *signature, Arena *arena);

// For the readers. Loads the file that the test calls `name`, or else the test's own `text`.
bool given_load_source(Given *given, const char *name, const char *text,
                       const SourceOptions *options, Arena *arena, Error *error);
