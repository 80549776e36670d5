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

class WeightedHOperator {
 public:
  // The next value of node v.
  FASTDHC_INLINE WeightedH apply(const Rows& sources, Scale scale, const weight_t* value,
                                 index_t v) {
    const index_t degree = sources.degree(v);
    make_room(degree);
    weight_t* const values = values_.data();
    weight_t* const weights = weights_.data();
    const offset_t start = sources.indptr[v], first_node = sources.first_node;
    const weight_t bound = value[v];
    weight_t support = 0;
    for (index_t i = 0; i < degree; ++i) {
      const weight_t its_value = value[sources.indices[start + i] - first_node];
      const weight_t its_weight = scale.fixed(sources.weights[start + i]);
      values[i] = its_value;
      weights[i] = its_weight;
      support += only_if(its_value >= bound, its_weight);
    }
    if (support >= bound) return {bound, support};
    weight_t above = 0;
    const index_t n_in_doubt = narrow(degree, support, bound - 1, above);
    return search(n_in_doubt, above);
  }

  // Likewise, if the old value's support is known to be too low. Few weights are then read.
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
    return search(static_cast<index_t>(n_in_doubt), support);
  }

  // low <= value <= high, in one comparison. The range may be empty, with high one below low.
  FASTDHC_INLINE static bool is_between(weight_t value, weight_t low, weight_t high) {
    return static_cast<std::uint64_t>(value - low) < static_cast<std::uint64_t>(high + 1 - low);
  }

 private:
  static constexpr index_t kFew = 8;

  FASTDHC_INLINE void make_room(index_t degree) {
    values_.reserve(offset_t{degree} + kFew);
    weights_.reserve(offset_t{degree} + kFew);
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
  FASTDHC_INLINE WeightedH search(index_t count, weight_t above) {
    const weight_t* const values = values_.data();
    const weight_t* const weights = weights_.data();
    WeightedH best{0, 0};
    while (count > kFew) {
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

    weight_t probes[kFew], supports[kFew];
    std::fill_n(values_.data() + count, kFew, 0);
    std::copy_n(values, kFew, probes);
    std::fill_n(supports, kFew, above);
    for (index_t i = 0; i < count; ++i) {
      FASTDHC_KEEP_LOOP
      for (index_t lane = 0; lane < kFew; ++lane) {
        supports[lane] += only_if(values[i] >= probes[lane], weights[i]);
      }
    }
    for (index_t i = 0; i < count; ++i) {
      const bool holds = supports[i] >= probes[i], better = holds & (probes[i] > best.value);
      best.value += only_if(better, probes[i] - best.value);
      best.support += only_if(better, supports[i] - best.support);
      above = std::max(above, only_if(!holds, supports[i]));
    }
    best.support += only_if(above > best.value, above - best.support);
    best.value = std::max(best.value, above);
    return best;
  }

  Buffer<weight_t> values_, weights_;  // of the sources in doubt
  Draws random_;
};

}  // namespace fastdhc
