// What the weighted kernels are measured against: the obvious methods, compiled with care.
#include <algorithm>
#include <cstdint>
#include <vector>

using std::int32_t;
using std::int64_t;

namespace {

struct Neighbour {
  int64_t value, weight;
};

// A binary heap of nodes by remaining strength, which knows where each one is.
class Heap {
 public:
  struct Item {
    double strength;
    int32_t node;
  };

  void clear() { items_.clear(); }
  void add(double strength) { items_.push_back({strength, static_cast<int32_t>(items_.size())}); }

  void arrange() {
    position_.resize(items_.size());
    for (std::size_t at = 0; at < items_.size(); ++at) position_[at] = at;
    for (int64_t at = items_.size() / 2; at-- > 0;) sink(at, items_[at]);
  }

  bool empty() const { return items_.empty(); }

  Item pop() {
    const Item top = items_.front(), last = items_.back();
    items_.pop_back();
    if (!items_.empty()) sink(0, last);
    position_[top.node] = -1;
    return top;
  }

  void weaken(int32_t node, double weight) {
    int64_t at = position_[node];
    if (at < 0) return;
    const Item item{items_[at].strength - weight, node};
    for (; at > 0 && items_[(at - 1) / 2].strength > item.strength; at = (at - 1) / 2) {
      put(at, items_[(at - 1) / 2]);
    }
    put(at, item);
  }

 private:
  void put(int64_t at, Item item) {
    items_[at] = item;
    position_[item.node] = at;
  }

  void sink(int64_t at, Item item) {
    const int64_t size = items_.size();
    for (int64_t child; (child = 2 * at + 1) < size; at = child) {
      if (child + 1 < size) child += items_[child + 1].strength < items_[child].strength;
      if (items_[child].strength >= item.strength) break;
      put(at, items_[child]);
    }
    put(at, item);
  }

  std::vector<Item> items_;
  std::vector<int32_t> position_;
};

}  // namespace

// Every node, every round, by sorting its neighbours. It is spared the entropies, and is given
// whole weights, with which rounding cannot add rounds.
extern "C" void sorting_sweep(int64_t n_graphs, const int64_t* indptr, const int32_t* indices,
                              const int64_t* graph_offsets, const int64_t* weights,
                              int64_t* value) {
  std::vector<Neighbour> around;
  std::vector<int64_t> next;
  for (int64_t g = 0; g < n_graphs; ++g) {
    const int64_t first = graph_offsets[g], end = graph_offsets[g + 1];
    next.assign(end - first, 0);
    for (int64_t v = first; v < end; ++v) {
      for (int64_t e = indptr[v]; e < indptr[v + 1]; ++e) next[v - first] += weights[e];
    }
    do {
      std::copy(next.begin(), next.end(), value + first);
      for (int64_t v = first; v < end; ++v) {
        around.resize(indptr[v + 1] - indptr[v]);
        for (int64_t e = indptr[v]; e < indptr[v + 1]; ++e) {
          around[e - indptr[v]] = {value[indices[e]], weights[e]};
        }
        std::sort(around.begin(), around.end(),
                  [](const Neighbour& a, const Neighbour& b) { return a.value > b.value; });
        int64_t sum = 0, h = 0;
        for (const Neighbour& neighbour : around) {
          if (neighbour.value <= h) break;
          h = std::min(sum += neighbour.weight, neighbour.value);
        }
        next[v - first] = h;
      }
    } while (!std::equal(next.begin(), next.end(), value + first));
  }
}

extern "C" void heap_peeling(int64_t n_graphs, const int64_t* indptr, const int32_t* indices,
                             const int64_t* graph_offsets, const double* weights, double* core) {
  Heap heap;
  for (int64_t g = 0; g < n_graphs; ++g) {
    const int64_t first = graph_offsets[g];
    heap.clear();
    for (int64_t v = first; v < graph_offsets[g + 1]; ++v) {
      double strength = 0;
      for (int64_t e = indptr[v]; e < indptr[v + 1]; ++e) strength += weights[e];
      heap.add(strength);
    }
    heap.arrange();
    for (double level = 0; !heap.empty();) {
      const auto [strength, node] = heap.pop();
      const int64_t v = first + node;
      core[v] = level = std::max(level, strength);
      for (int64_t e = indptr[v]; e < indptr[v + 1]; ++e)
        heap.weaken(indices[e] - first, weights[e]);
    }
  }
}
