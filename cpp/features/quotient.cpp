#include "features/quotient.hpp"

#include <bit>

#include "runtime/contract.hpp"

namespace fastdhc {
namespace {

// Linear probing in a table of the first nodes. Colours are hashes, and so are their own slots.
void find_classes(std::span<const colour_t> colours, Quotient& quotient) {
  constexpr index_t kFree = -1;
  std::vector<index_t> table(std::bit_ceil(4 * colours.size() + 1), kFree);
  const std::size_t mask = table.size() - 1;
  quotient.class_of.resize(colours.size());
  quotient.first_nodes.reserve(colours.size());
  for (index_t v = 0; v < std::ssize(colours); ++v) {
    std::size_t slot = colours[v] & mask;
    while (table[slot] != kFree && colours[table[slot]] != colours[v]) slot = (slot + 1) & mask;
    if (table[slot] == kFree) {
      table[slot] = v;
      quotient.class_of[v] = static_cast<index_t>(quotient.first_nodes.size());
      quotient.first_nodes.push_back(v);
    } else {
      quotient.class_of[v] = quotient.class_of[table[slot]];
    }
  }
  quotient.sizes.resize(quotient.first_nodes.size());
  for (const index_t found : quotient.class_of) ++quotient.sizes[found];
}

void list_neighbours(const Batch& batch, Quotient& quotient) {
  quotient.offsets.reserve(quotient.first_nodes.size() + 1);
  quotient.offsets.push_back(0);
  for (const index_t v : quotient.first_nodes) {
    quotient.offsets.push_back(quotient.offsets.back() + batch.indptr[v + 1] - batch.indptr[v]);
  }
  quotient.neighbours.resize(quotient.offsets.back());
  index_t* next = quotient.neighbours.data();
  for (const index_t v : quotient.first_nodes) {
    for (offset_t i = batch.indptr[v]; i < batch.indptr[v + 1]; ++i) *next++ = batch.indices[i];
  }
}

}  // namespace

Quotient quotient_by(const Batch& batch, std::span<const colour_t> colours) {
  FASTDHC_ASSERT(std::ssize(colours) == batch.n_nodes());
  Quotient quotient;
  find_classes(colours, quotient);
  list_neighbours(batch, quotient);
  return quotient;
}

}  // namespace fastdhc
