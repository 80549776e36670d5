// The weighted H operator: the largest h such that the sources of value h or more weigh at least h.
//
// Call that weight the support of h. Any probe and its support have the answer between them, so
// each probe discards the sources below both, and sums up those above both. The first probe is the
// node's old value, which leaves few sources in doubt. Later ones are drawn from these, as in
// quickselect, and the last few are compared all with all, in vectors. Nothing is sorted.
//
// Cost: linear in the degree, on average over the draws.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "rounds/draws.hpp"
#include "rounds/influence.hpp"
#include "rounds/strength.hpp"
#include "runtime/buffer.hpp"
#include "runtime/contract.hpp"

namespace fastdhc {

struct WeightedH {
  weight_t value;
  weight_t support;
};

// The largest min(value, support of that value) of a few sources, with `above` added to each
// support. The arrays go on with zeros up to a multiple of eight.
FASTDHC_INLINE inline weight_t compare_all(Portable, const weight_t* values,
                                           const weight_t* weights, index_t count, weight_t above) {
  weight_t h = 0;
  for (index_t probe = 0; probe < count; ++probe) {
    weight_t support = above;
    for (index_t i = 0; i < count; ++i) support += only_if(values[i] >= values[probe], weights[i]);
    h = std::max(h, std::min(support, values[probe]));
  }
  return h;
}

#if defined(FASTDHC_AVX2)
FASTDHC_AVX2 inline weight_t compare_all(Avx2, const weight_t* values, const weight_t* weights,
                                         index_t count, weight_t above) {
  using Lanes = weight_t __attribute__((vector_size(32)));
  Lanes h{};
  for (index_t first = 0; first < count; first += 8) {
    Lanes probes[2];
    for (const int half : {0, 1})
      std::memcpy(&probes[half], values + first + 4 * half, sizeof(Lanes));
    Lanes supports[2] = {Lanes{} + above, Lanes{} + above};
    for (index_t i = 0; i < count; ++i) {
      for (const int half : {0, 1}) supports[half] += ~(probes[half] > values[i]) & weights[i];
    }
    for (const int half : {0, 1}) {
      const Lanes reached = supports[half] < probes[half] ? supports[half] : probes[half];
      h = reached > h ? reached : h;
    }
  }
  return std::max(std::max<weight_t>(h[0], h[1]), std::max<weight_t>(h[2], h[3]));
}
#endif

class WeightedHOperator {
 public:
  // The next value of node v, for a caller that goes through the nodes in order.
  template <class Simd>
  FASTDHC_INLINE WeightedH apply(const Rows& sources, Scale scale, const weight_t* value,
                                 index_t v) {
    constexpr offset_t kAhead = 48;
    make_room(sources.degree(v));
    weight_t* const values = values_.data();
    weight_t* const weights = weights_.data();
    const offset_t first_node = sources.first_node, end = sources.indptr[v + 1];
    const offset_t ahead = std::min(kAhead, sources.indptr[sources.n_nodes] - end);
    const weight_t bound = value[v];
    weight_t support = 0;
    offset_t n_lower = 0;
    for (offset_t e = sources.indptr[v]; e < end; ++e) {
      prefetch(value + (sources.indices[e + ahead] - first_node));
      const weight_t its_value = value[sources.indices[e] - first_node];
      const weight_t its_weight = scale.fixed(sources.weights[e]);
      values[n_lower] = its_value;
      weights[n_lower] = its_weight;
      n_lower += its_value < bound;
      support += only_if(its_value >= bound, its_weight);
    }
    if (support >= bound) return {bound, support};
    auto count = static_cast<index_t>(n_lower);
    if (count > kFew<Simd>) count = narrow(count, support, bound - 1, support);
    return search<Simd>(count, support);
  }

  // Likewise, if the old value's support is known to be too low. Few weights are then read.
  template <class Simd>
  FASTDHC_INLINE WeightedH apply_to_falling(const Rows& sources, Scale scale, const weight_t* value,
                                            index_t v, weight_t support) {
    const weight_t bound = value[v];
    FASTDHC_ASSERT(0 <= support && support < bound);
    make_room(sources.degree(v));
    weight_t* const values = values_.data();
    weight_t* const weights = weights_.data();
    const offset_t first_node = sources.first_node;
    offset_t n_in_doubt = 0;
    FASTDHC_UNROLL
    for (offset_t e = sources.indptr[v], end = sources.indptr[v + 1]; e < end; ++e) {
      weights[n_in_doubt] = e;
      n_in_doubt += is_between(value[sources.indices[e] - first_node], support, bound - 1);
    }
    for (offset_t i = 0; i < n_in_doubt; ++i) {
      const offset_t e = weights[i];
      values[i] = value[sources.indices[e] - first_node];
      weights[i] = scale.fixed(sources.weights[e]);
    }
    return search<Simd>(static_cast<index_t>(n_in_doubt), support);
  }

  // low <= value <= high, in one comparison. The range may be empty, with high one below low.
  FASTDHC_INLINE static bool is_between(weight_t value, weight_t low, weight_t high) {
    return static_cast<std::uint64_t>(value - low) < static_cast<std::uint64_t>(high + 1 - low);
  }

 private:
  template <class Simd>
  static constexpr index_t kFew = std::is_same_v<Simd, Portable> ? 8 : 24;
  static constexpr index_t kPadding = 8;

  FASTDHC_INLINE void make_room(index_t degree) {
    values_.reserve(offset_t{degree} + kPadding);
    weights_.reserve(offset_t{degree} + kPadding);
  }

  // Keeps the sources from `low` to `high`, and returns how many. Adds higher ones to `above`.
  FASTDHC_INLINE index_t narrow(index_t count, weight_t low, weight_t high, weight_t& above) {
    weight_t* const values = values_.data();
    weight_t* const weights = weights_.data();
    offset_t n_kept = 0;
    weight_t sum = above;
    for (index_t i = 0; i < count; ++i) {
      const weight_t value = values[i], weight = weights[i];
      values[n_kept] = value;
      weights[n_kept] = weight;
      n_kept += is_between(value, low, high);
      sum += only_if(value > high, weight);
    }
    above = sum;
    return static_cast<index_t>(n_kept);
  }

  // The answer is the highest value that has enough support, or the weight of all above that value.
  template <class Simd>
  FASTDHC_INLINE WeightedH search(index_t count, weight_t above) {
    const weight_t* const values = values_.data();
    const weight_t* const weights = weights_.data();
    WeightedH best{0, 0};
    while (count > kFew<Simd>) {
      const weight_t probe = values[random_.below(count)];
      weight_t support = above;
      for (index_t i = 0; i < count; ++i) support += only_if(values[i] >= probe, weights[i]);
      if (support >= probe) {
        best = {probe, support};
        count = narrow(count, probe + 1, support, above);
      } else {
        count = narrow(count, support, probe - 1, above);
      }
    }

    std::fill_n(values_.data() + count, kPadding, 0);
    const weight_t h = std::max(above, compare_all(Simd{}, values, weights, count, above));
    if (h <= best.value) return best;
    for (index_t i = 0; i < count; ++i) above += only_if(values[i] >= h, weights[i]);
    return {h, above};
  }

  Buffer<weight_t> values_, weights_;  // of the sources in doubt
  Draws random_;
};

}  // namespace fastdhc
