// Loops that merge a slice's planes into those of the whole launch.

static bool tokens_meet(const uint32_t *tokens, const uint32_t *others, size_t count) {
  uint32_t found = 0;
  EACH_LANE_WITH(count, reduction(| : found)) {
    found |= LEAST(tokens[i], others[i]);
  }
  return found;
}

// Later batches need to know only that some other group was there.
static void merge_tokens(uint32_t *tokens, const uint32_t *others, size_t count) {
  EACH_LANE(count) {
    tokens[i] |= ALL(others[i] != 0) & SHARED_BY_GROUPS;
  }
}

// No byte has changed on both sides.
static void merge_changes(uint8_t *bytes, const uint8_t *before, const uint8_t *after,
                          size_t count) {
  if (before) {
    EACH_LANE(count) {
      bytes[i] ^= before[i] ^ after[i];
    }
  } else {
    EACH_LANE(count) {
      bytes[i] |= after[i];
    }
  }
}

static void merge_highs(uint8_t *highs, const uint8_t *others, const uint8_t *states,
                        size_t count) {
  EACH_LANE(count) {
    uint8_t own = highs[i], other = others[i];
    highs[i] = states[i] & LANE_HAS_HIGH ? other : own;
  }
}
