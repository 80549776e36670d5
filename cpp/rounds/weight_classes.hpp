// The classes of the weighted entropy: a value divided by the graph's mean weight, rounded half up.
#pragma once

#include <mutex>
#include <span>
#include <unordered_map>

#include "rounds/strength.hpp"

namespace fastdhc {

class WeightClasses {
 public:
  void reset(std::span<const weight_t> strengths, offset_t n_entries) {
    // The total can pass 64 bits, so it is summed in two halves.
    weight_t high = 0, low = 0;
    for (const weight_t strength : strengths) {
      high += strength >> 31;
      low += strength & 0x7FFFFFFF;
    }
    const double total = static_cast<double>(high) * 0x1p31 + static_cast<double>(low);
    per_unit_ = total > 0 ? static_cast<double>(n_entries) / total * kNudge : 0;
    rare_ids_.clear();
  }

  FASTDHC_INLINE offset_t of(weight_t value) const {
    return static_cast<offset_t>(static_cast<double>(value) * per_unit_ + 0.5);
  }

  // A small number that stands for the value's class. A class can be as high as the number of
  // entries, but few nodes can be in high ones. Any thread may call this.
  FASTDHC_INLINE index_t id_of(weight_t value) {
    const offset_t found = of(value);
    return found < kFirstRare ? static_cast<index_t>(found) : rare_id(found);
  }

 private:
  // Makes a half round up even if the weights, such as 0.1 and 0.3, are not exact in binary.
  static constexpr double kNudge = 1 + 0x1p-44;
  static constexpr index_t kFirstRare = 1 << 16;

  index_t rare_id(offset_t rare_class) {
    const std::lock_guard lock(mutex_);
    const index_t unused = kFirstRare + static_cast<index_t>(rare_ids_.size());
    return rare_ids_.try_emplace(rare_class, unused).first->second;
  }

  double per_unit_ = 0;
  std::mutex mutex_;
  std::unordered_map<offset_t, index_t> rare_ids_;
};

}  // namespace fastdhc
