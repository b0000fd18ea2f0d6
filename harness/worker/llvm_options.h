// Passes options to the LLVM inside a driver that has no setting of its own for that.
#pragma once

// If CLVERDICT_LLVM_OPTIONS is set, gives it, as one option, to the driver's shared LLVM.
// Call it once the driver is loaded.
void llvm_options_apply(void);
