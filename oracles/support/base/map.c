// The hash table uses open addressing with linear probing, and is never more than half full.
#include "oracles/support/base/map.h"

static MapEntry *find(const Map *map, uint64_t key) {
  uint64_t hash = (key ^ key >> 32) * 0x9e3779b97f4a7c15;
  for (size_t i = hash >> 32;; i++) {
    MapEntry *entry = &map->entries[i & (map->capacity - 1)];
    if (entry->key == key || !entry->key)
      return entry;
  }
}

MapValue map_get(const Map *map, uint64_t key) {
  return map->capacity ? find(map, key)->value : (MapValue){0};
}

static void grow(Map *map, Arena *arena) {
  Map old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : 32;
  map->entries = ARENA_ARRAY(arena, MapEntry, map->capacity);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].key)
      *find(map, old.entries[i].key) = old.entries[i];
}

MapValue *map_at(Map *map, uint64_t key, Arena *arena) {
  if (2 * map->count >= map->capacity)
    grow(map, arena);
  MapEntry *entry = find(map, key);
  map->count += !entry->key;
  entry->key = key;
  return &entry->value;
}
