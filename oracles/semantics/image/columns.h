// Image reads and writes for many work-items at once. The nearest filter with unnormalised
// coordinates is the quickest. Faults, NaNs and unknown results are left to sampling.h.
#pragma once

#include "oracles/semantics/image/pixel.h"
#include "oracles/semantics/numeric/column.h"

// As image_read, from an image whose `bytes` are all exact. It does not call `access->fetch`.
// Sets `unsettled[i]` to 1 where work-item i is left, and to 0 elsewhere. Returns true only if
// none is left, and every colour is exact.
bool image_read_columns(const ImageAccess *access, const uint8_t *bytes, const Column *coordinates,
                        const ResultColumn colour[4], size_t count, uint8_t *unsettled);

// The first half of image_write, without sRGB and halves: checks the work-items, and finds their
// `pixels`. Returns whether it can be done at all; if so it sets `format` and `unsettled`.
bool image_locate_writes(const ImageAccess *access, const Column *coordinates,
                         const Column colour[4], size_t count, PixelFormat *format, int32_t *pixels,
                         uint8_t *unsettled);
// The second half: a component of their colours as a channel.
void image_encode_column(const PixelFormat *format, Column component, ResultColumn channel,
                         size_t count);
