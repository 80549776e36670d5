// Decrements a counter for each neighbour of some nodes, and lists those that turn negative.
//
// When threads share the work, each counter has one owner. Threads first post the decrements to
// their owners, who then apply them. Nothing is atomic, so no thread waits at a hub's counter, and
// a counter stays in one core's cache.
#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "graph/graph.hpp"
#include "rounds/scattered_rows.hpp"
#include "runtime/isa.hpp"
#include "runtime/thread_pool.hpp"
#include "runtime/worklist.hpp"

namespace fastdhc {

class Countdown {
 public:
  // For each item, decrements the counter of each neighbour v of item.node if wanted(item, v). The
  // nodes whose counter turns negative replace the content of `passed`.
  template <class Item, class Wanted>
  void spread(const Graph& graph, Splitter& splitter, const Worklist<Item>& items, offset_t work,
              index_t* counters, Worklist<index_t>& passed, const Wanted& wanted) {
    passed.clear();
    if (!splitter.shares(work)) {
      return items.share_out(splitter, work, [&](std::span<const Item> own, int slot) {
        collect(graph, own, wanted,
                [&](Nodes nodes) { apply(nodes, counters, passed.part(slot)); });
      });
    }
    assign_owners(graph, splitter);
    const offset_t n_items = items.size();
    const offset_t n_slices = std::min(n_items, work / (kMaxPostedWork * splitter.size()) + 1);
    for (offset_t slice = 0; slice < n_slices; ++slice) {
      items.share_out(splitter, work / n_slices, n_items * slice / n_slices,
                      n_items * (slice + 1) / n_slices, [&](std::span<const Item> own, int slot) {
                        collect(graph, own, wanted, [&](Nodes nodes) { post(nodes, slot); });
                      });
      splitter.for_tasks(n_owners_, [&](offset_t owner, int slot) {
        for (int sender = 0; sender < splitter.size(); ++sender) {
          Pile<index_t>& box = boxes_[sender * n_owners_ + owner];
          apply(box.view(), counters, passed.part(slot));
          box.clear();
        }
      });
    }
  }

 private:
  static constexpr std::size_t kBlock = 512;
  static constexpr offset_t kMaxPostedWork = 1 << 18;  // a thread's, which bounds the boxes
  static constexpr int kMaxOwners = 64, kRangesAnOwner = 8;

  // Passes on the wanted neighbours in blocks. They are chosen without a branch, and the cache
  // misses of a block's decrements overlap.
  template <class Item, class Wanted, class Deliver>
  static void collect(const Graph graph, std::span<const Item> items, const Wanted wanted,
                      const Deliver& deliver) {
    index_t chosen[2 * kBlock];
    std::size_t n_chosen = 0;
    const auto count = static_cast<index_t>(items.size());
    for (index_t i = 0; i < count; ++i) {
      prefetch_rows<5>(graph, i, count, [&](index_t j) { return items[j].node; });
      const Item item = items[i];
      Nodes row = graph.row(item.node);
      do {
        const std::size_t length = std::min(row.size(), kBlock);
        for (const index_t id : row.first(length)) {
          chosen[n_chosen] = id - graph.first_node;
          n_chosen += wanted(item, id - graph.first_node);
        }
        row = row.subspan(length);
        if (n_chosen >= kBlock) deliver(Nodes(chosen, std::exchange(n_chosen, 0)));
      } while (!row.empty());
    }
    deliver(Nodes(chosen, n_chosen));
  }

  static void apply(Nodes nodes, index_t* counters, Pile<index_t>& passed) {
    Pile<index_t>::Writer writer(passed, std::ssize(nodes));
    for (const index_t v : nodes) writer.push_if(counters[v]-- == 0, v);
  }

  // Owners take ranges of nodes in turn, which spreads the hubs that often have the first ids.
  void assign_owners(const Graph& graph, const Splitter& splitter) {
    n_owners_ = std::min<int>(std::bit_ceil(static_cast<unsigned>(splitter.size())), kMaxOwners);
    range_bits_ =
        std::bit_width(static_cast<unsigned>(graph.n_nodes / (n_owners_ * kRangesAnOwner)));
    boxes_.resize(splitter.size() * n_owners_);
  }

  void post(Nodes nodes, int slot) {
    const int n_owners = n_owners_, range_bits = range_bits_;
    Pile<index_t>* const boxes = &boxes_[slot * n_owners];
    index_t* next[kMaxOwners];
    for (int owner = 0; owner < n_owners; ++owner) {
      next[owner] = boxes[owner].open(std::ssize(nodes));
    }
    for (const index_t v : nodes) *next[v >> range_bits & (n_owners - 1)]++ = v;
    for (int owner = 0; owner < n_owners; ++owner) boxes[owner].close(next[owner]);
  }

  int n_owners_ = 0, range_bits_ = 0;
  std::vector<Pile<index_t>> boxes_;  // from each sender to each owner
};

}  // namespace fastdhc
