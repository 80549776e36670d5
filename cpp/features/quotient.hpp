// Puts the nodes of one colour into one class, and lists the neighbours of each class's first node.
//
// Classes are numbered in the order of their first nodes, by a hash table, so nothing is sorted. It
// takes time linear in the nodes and in the neighbours listed.
#pragma once

#include <span>
#include <vector>

#include "features/refine.hpp"

namespace fastdhc {

struct Quotient {
  std::vector<index_t> class_of;            // for each node
  std::vector<index_t> first_nodes, sizes;  // for each class
  std::vector<offset_t> offsets;            // of each class in `neighbours`, and the end
  std::vector<index_t> neighbours;

  bool operator==(const Quotient&) const = default;
};

Quotient quotient_by(const Batch& batch, std::span<const colour_t> colours);

}  // namespace fastdhc
