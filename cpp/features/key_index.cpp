#include "features/key_index.hpp"

#include <limits>
#include <stdexcept>

namespace fastdhc {

index_t KeyIndex::add_new(std::uint64_t key, std::size_t slot) {
  if (size() == std::numeric_limits<index_t>::max()) {
    throw std::length_error("the graphs have 2^31 types or more; lower the radius");
  }
  slots_[slot] = size();
  keys_.push_back(key);
  if (slots_a_key_ * size() > std::ssize(slots_)) {
    slots_.assign(2 * slots_.size(), kAbsent);
    --shift_;
    for (index_t number = 0; number < size(); ++number) {
      std::size_t free = first_slot(this->key(number));  // the keys are distinct
      while (slots_[free] != kAbsent) free = next_slot(free);
      slots_[free] = number;
    }
  }
  return size() - 1;
}

}  // namespace fastdhc
