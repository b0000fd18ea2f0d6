// What the page shows of an opened finding.
#pragma once

#include <jansson.h>

// The Detail of page/finding.js, which has only "error" if the folder cannot be read. The caller
// releases it.
json_t *detail_of_finding(const char *folder);
