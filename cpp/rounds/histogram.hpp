// How many nodes hold each value, kept up to date by differences.
#pragma once

#include <vector>

#include "rounds/entropy.hpp"
#include "runtime/contract.hpp"
#include "runtime/isa.hpp"
#include "runtime/types.hpp"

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
    classes_.clear();
    sum_of_terms_ = 0;
  }

  // No count turns negative on the way: a node leaves only a class that it was counted in.
  void absorb(Tally& tally) {
    tally.drain([this](index_t value, index_t change) {
      if (value >= std::ssize(classes_)) classes_.resize(value + 1);
      Class& touched = classes_[value];
      touched.size += change;
      FASTDHC_ASSERT(touched.size >= 0);
      sum_of_terms_ -= touched.term;
      touched.term = entropy_.term(touched.size);
      sum_of_terms_ += touched.term;
    });
  }

  double entropy() const { return entropy_.bits(sum_of_terms_); }
  index_t largest_ever() const { return static_cast<index_t>(classes_.size()) - 1; }

 private:
  struct Class {
    index_t size = 0;
    fixed_t term = 0;
  };

  Entropy entropy_{0};
  std::vector<Class> classes_;
  fixed_t sum_of_terms_ = 0;
};

}  // namespace fastdhc
