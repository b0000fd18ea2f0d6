// Natural loops from a reverse post-order, then each loop placed whole where its header stands.
#include "oracles/compiler/lower/order.h"

#include <string.h>

typedef struct Node Node;
struct Node {
  LLVMBasicBlockRef block;
  LIST(Node *) predecessors;
  size_t number; // In reverse post-order.
  unsigned next_successor;
  size_t back_edges;
  bool is_way_out;
  Node *loop; // The header of the innermost loop around it; for a header, around its loop.
};

typedef struct {
  Arena *arena;
  Node **nodes; // In reverse post-order.
  size_t count;
} Graph;

bool order_is_trap(LLVMBasicBlockRef block) {
  LLVMValueRef first = LLVMGetFirstInstruction(block);
  size_t length;
  return LLVMIsACallInst(first) &&
         !strcmp(LLVMGetValueName2(LLVMGetCalledValue(first), &length), "llvm.ubsantrap");
}

// A depth-first search with its own stack: a kernel can have more blocks than ours has room for.
static Graph search(LLVMValueRef function, Arena *arena) {
  size_t total = LLVMCountBasicBlocks(function), depth = 0, next = total;
  Node **nodes = ARENA_ARRAY(arena, Node *, total), **stack = ARENA_ARRAY(arena, Node *, total);
  Map seen = {0};
  stack[depth] = ARENA_NEW(arena, Node);
  stack[depth++]->block = LLVMGetEntryBasicBlock(function);
  while (depth) {
    Node *node = stack[depth - 1];
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(node->block);
    unsigned count = LLVMGetNumSuccessors(exit);
    if (node->next_successor == count) {
      nodes[--next] = stack[--depth];
      continue;
    }
    LLVMBasicBlockRef block = LLVMGetSuccessor(exit, count - ++node->next_successor);
    if (order_is_trap(block))
      continue;
    Node *successor = map_get(&seen, map_key(block)).pointer;
    if (!successor) {
      successor = stack[depth++] = ARENA_NEW(arena, Node);
      successor->block = block;
      map_at(&seen, map_key(block), arena)->pointer = successor;
    }
    LIST_PUSH(arena, successor->predecessors, node);
  }
  for (size_t i = next; i < total; i++)
    nodes[i]->number = i - next;
  return (Graph){arena, nodes + next, total - next};
}

static Node *outermost(Node *node) {
  while (node->loop)
    node = node->loop;
  return node;
}

// Whether clang called the block one of `names`, each followed by a space, plus a number.
static bool is_named(const Node *node, const char *names) {
  const char *name = LLVMGetBasicBlockName(node->block);
  size_t length = strcspn(name, "0123456789");
  for (; *names; names += strcspn(names, " ") + 1)
    if (!strncmp(names, name, length) && names[length] == ' ')
      return true;
  return false;
}

// Statements on the way to a `break` or `return` never come back to the header, but the source has
// them in the loop, and a barrier there must be met in the same iteration by all.
static void adopt_ways_out(const Graph *graph, Node *header) {
  if (!is_named(header, "for.cond while.cond while.body do.body "))
    return;
  for (size_t i = header->number + 1; i < graph->count; i++) {
    Node *node = graph->nodes[i];
    if (node->loop || node->back_edges)
      continue;
    bool inside = true;
    for (size_t j = 0; inside && j < node->predecessors.count; j++)
      inside = outermost(node->predecessors.items[j]) == header;
    if (inside && is_named(node, "if.then if.else if.end sw.bb sw.default sw.epilog cond.true "
                                 "cond.false cond.end land.lhs.true land.rhs land.end "
                                 "lor.lhs.false lor.rhs lor.end cont for.body while.body ")) {
      node->loop = header;
      node->is_way_out = true;
    }
  }
}

// Inner loops have been found, and each counts as its header.
static bool find_loop(const Graph *graph, Node *header) {
  LIST(Node *) work = {0};
  for (size_t i = 0; i < header->predecessors.count; i++)
    if (header->predecessors.items[i]->number >= header->number)
      LIST_PUSH(graph->arena, work, header->predecessors.items[i]);
  header->back_edges = work.count;
  while (work.count) {
    Node *node = outermost(work.items[--work.count]);
    if (node == header)
      continue;
    if (node->number < header->number)
      return false;
    node->loop = header;
    for (size_t i = 0; i < node->predecessors.count; i++)
      LIST_PUSH(graph->arena, work, node->predecessors.items[i]);
  }
  if (header->back_edges)
    adopt_ways_out(graph, header);
  return true;
}

static void place_members(const Graph *graph, const Node *loop, Order *order) {
  for (size_t i = loop ? loop->number + 1 : 0; i < graph->count; i++) {
    const Node *node = graph->nodes[i];
    if (node->loop != loop)
      continue;
    size_t place = order->places.count;
    map_at(&order->numbers, map_key(node->block), graph->arena)->number = place;
    LIST_PUSH(graph->arena, order->places,
              {node->block, node->predecessors.count - node->back_edges, node->back_edges, 0,
               node->is_way_out});
    if (node->back_edges) {
      place_members(graph, node, order);
      order->places.items[place].loop_end = order->places.count - 1;
    }
  }
}

bool order_blocks(LLVMValueRef function, Arena *arena, Order *order) {
  Graph graph = search(function, arena);
  for (size_t i = graph.count; i--;)
    if (!find_loop(&graph, graph.nodes[i]))
      return false;
  *order = (Order){0};
  place_members(&graph, NULL, order);
  return true;
}
