// Image reads for many work-items at once. The nearest filter with unnormalised coordinates is the
// quickest. Faults, NaNs and unknown results are left to sampling.h.
#pragma once

#include "oracles/semantics/image/sampling.h"
#include "oracles/semantics/numeric/column.h"

// As image_read, from an image whose `bytes` are all exact. It does not call `access->fetch`.
// Sets `unsettled[i]` to 1 where work-item i is left, and to 0 elsewhere. Returns whether any is.
bool image_read_columns(const ImageAccess *access, const uint8_t *bytes, const Column *coordinates,
                        const ResultColumn colour[4], size_t count, uint8_t *unsettled);
