// How many nodes hold each value, kept up to date by differences.
#pragma once

#include <vector>

#include "entropy.hpp"
#include "graph.hpp"
#include "isa.hpp"

namespace fastdhc {

// One thread's changes to a histogram.
class Tally {
 public:
  FASTDHC_INLINE void add(index_t value, index_t change) {
    if (value >= std::ssize(bins_) || !bins_[value].listed) [[unlikely]] {
      list(value);
    }
    bins_[value].change += change;
  }

  // Calls take(value, change) for each value that was touched, and starts afresh.
  template <class Take>
  void drain(const Take& take) {
    for (const index_t value : touched_) {
      take(value, bins_[value].change);
      bins_[value] = {};
    }
    touched_.clear();
  }

 private:
  struct Bin {
    index_t change = 0;
    bool listed = false;
  };

  void list(index_t value) {
    if (value >= std::ssize(bins_)) bins_.resize(value + 1);
    bins_[value].listed = true;
    touched_.push_back(value);
  }

  std::vector<Bin> bins_;
  std::vector<index_t> touched_;
};

class Histogram {
 public:
  void reset(index_t n_nodes) {
    entropy_ = Entropy(n_nodes);
    counts_.clear();
    sum_of_terms_ = 0;
  }

  void absorb(Tally& tally) {
    tally.drain([this](index_t value, index_t change) {
      if (value >= std::ssize(counts_)) counts_.resize(value + 1);
      const index_t before = counts_[value], after = counts_[value] += change;
      sum_of_terms_ += entropy_.term(after) - entropy_.term(before);
    });
  }

  double entropy() const { return entropy_.bits(sum_of_terms_); }

 private:
  Entropy entropy_{0};
  std::vector<index_t> counts_;
  fixed_t sum_of_terms_ = 0;
};

}  // namespace fastdhc
