// What gives nodes and edges their types, each of which is a key of 63 bits.
//
// A node has a label and six small values: its quantities. A view chooses some of them. A node's
// key under a view is the view's prefix with the chosen quantities, and an edge's is the prefix
// with those of both ends, the lesser first. A node also has a key for each row of colours.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "features/refine.hpp"
#include "runtime/contract.hpp"

namespace fastdhc {

using type_t = std::int64_t;

struct View {
  type_t prefix;
  std::int64_t quantities;  // bit 0 is the label, and bit 1 + i is row i of the values
};

struct Typing {
  static constexpr int kValues = 6, kValueBits = 7, kLabelBits = 11, kEndBits = 28, kPrefixBits = 7;
  static constexpr std::int64_t kAllQuantities = (2 << kValues) - 1;

  std::span<const index_t> labels;  // one a node
  std::span<const index_t> values;  // kValues rows
  std::vector<View> node_views, edge_views;
  std::span<const colour_t> colours;
  std::span<const type_t> colour_prefixes;  // one a row of colours

  offset_t n_nodes() const { return std::ssize(labels); }

  bool fits(const Batch& batch) const {
    return n_nodes() == batch.n_nodes() && std::ssize(values) == kValues * n_nodes() &&
           colours.size() == colour_prefixes.size() * labels.size();
  }

  type_t pack(std::int64_t quantities, offset_t v) const {
    FASTDHC_ASSERT(labels[v] >> kLabelBits == 0);
    type_t packed = quantities & 1 ? labels[v] : 0;
    for (int row = 0; row < kValues; ++row) {
      FASTDHC_ASSERT(values[row * n_nodes() + v] >> kValueBits == 0);
      if (quantities & 2 << row) packed = packed << kValueBits | values[row * n_nodes() + v];
    }
    return packed;
  }

  type_t node_type(View view, offset_t v) const { return view.prefix | pack(view.quantities, v); }

  type_t edge_type(View view, offset_t u, offset_t v) const {
    const type_t one = pack(view.quantities, u), other = pack(view.quantities, v);
    FASTDHC_ASSERT((one | other) >> kEndBits == 0);
    return view.prefix | std::min(one, other) << kEndBits | std::max(one, other);
  }

  type_t colour_type(offset_t row, offset_t v) const {
    return colour_prefixes[row] | static_cast<type_t>(colours[row * n_nodes() + v] >> kPrefixBits);
  }
};

}  // namespace fastdhc
