// The synchronous H-index rounds (equation 3 of the DHC-E paper) of a graph of any size.
//
// Each node keeps its slack: how many more neighbours stand at or above its value than it needs.
// A node that falls takes one from the slack of each neighbour whose value it falls past. Exactly
// the nodes whose slack turns negative fall in the next round, and only they are recomputed. While
// much of the graph is falling, a sweep over all nodes in memory order is cheaper, and is used.
//
// Cost: in each round, the degrees of the nodes that change. Memory: at most 24 bytes a node.
#pragma once

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "buffer.hpp"
#include "countdown.hpp"
#include "graph.hpp"
#include "h_operator.hpp"
#include "histogram.hpp"
#include "isa.hpp"
#include "team.hpp"

namespace fastdhc {

// Narrow values keep more of the graph in cache. A degree that does not fit is stored as the
// largest Value, which changes no H-index as long as fits(graph).
template <class Value>
class FrontierKernel {
 public:
  // An H-index of h takes h nodes of degree h or more.
  static bool fits(const Graph& graph) { return graph.n_entries() < offset_t{kMax} * kMax; }

  // Enters round 0, where values are degrees.
  void start(const Graph& graph, Crew& crew, Isa isa) {
    graph_ = graph;
    crew_ = &crew;
    isa_ = isa;
    round_ = 0;
    value_.reserve(graph.n_nodes);
    slack_.reserve(graph.n_nodes);
    falling_.reserve(graph.n_nodes);
    changes_.reserve(graph.n_nodes);
    members_.resize(crew.size());
    histogram_.reset(graph.n_nodes);
    crew.for_ranges(graph.n_nodes, graph.n_nodes, [&](index_t begin, index_t end, int member) {
      Tally& tally = members_[member].tally;
      for (index_t v = begin; v < end; ++v) {
        const index_t degree = graph.degree(v);
        value_[v] = static_cast<Value>(std::min(degree, kMax));
        tally.add(degree, 1);
      }
    });
    gather_members();
    changed_work_ = graph.size();
  }

  // Enters the next round, or returns false if it would equal this one.
  bool advance() {
    const bool wide = changed_work_ * kSweepRatio >= graph_.size();
    if (!wide) find_falling();
    changes_.clear();
    wide ? recompute<true>(graph_.n_nodes, graph_.size())
         : recompute<false>(falling_.size(), falling_work());
    if (changes_.size() == 0) return false;
    publish();
    gather_members();
    crew_->report_round(++round_);
    return true;
  }

  offset_t round() const { return round_; }
  double entropy() const { return histogram_.entropy(); }

  void copy_values(index_t* out) const {
    crew_->for_ranges(graph_.n_nodes, graph_.n_nodes / 8, [&](index_t begin, index_t end, int) {
      for (index_t v = begin; v < end; ++v) out[v] = true_value(v);
    });
  }

 private:
  static constexpr index_t kMax = std::numeric_limits<Value>::max();
  static constexpr offset_t kSweepRatio = 3;
  static constexpr offset_t kVisitWork = 8;  // reaching a row, in entries
  static constexpr index_t kLookAhead = 8;

  struct Change {
    index_t node;
    Value from, to;
  };

  struct alignas(kCacheLine) Member {
    HOperator<Value> h_operator;
    Tally tally;
    offset_t changed_work = 0;
  };

  FASTDHC_INLINE index_t true_value(index_t v) const {
    return value_[v] == kMax ? graph_.degree(v) : value_[v];
  }

  // Fetches the offsets of a far node, and the row of a nearer one, whose offsets have arrived.
  template <class NodeAt>
  FASTDHC_INLINE void prefetch_rows(index_t i, index_t end, const NodeAt& node_at) const {
    if (i + 2 * kLookAhead < end) prefetch(graph_.indptr + node_at(i + 2 * kLookAhead));
    if (i + kLookAhead < end) {
      const index_t* row = graph_.indices + graph_.indptr[node_at(i + kLookAhead)];
      prefetch(row);
      prefetch(row + 15);
    }
  }

  void find_falling() {
    falling_.clear();
    crew_->shares(changed_work_) ? spread_changes<true>() : spread_changes<false>();
  }

  template <bool Shared>
  void spread_changes() {
    crew_->for_ranges(changes_.size(), changed_work_, [&](index_t begin, index_t end, int) {
      with_isa(isa_, [&]() FASTDHC_INLINE {
        const Change* const changes = changes_.data();
        const Value* const value = value_.data();
        Countdown<Shared> slack(slack_.data(), 0, falling_);
        for (index_t i = begin; i < end; ++i) {
          prefetch_rows(i, end, [&](index_t j) { return changes[j].node; });
          const index_t lowest = changes[i].to + 1;
          const auto width = static_cast<unsigned>(changes[i].from - changes[i].to);
          slack.decrement(graph_.row(changes[i].node), graph_.first_node, [=](index_t v) {
            return static_cast<unsigned>(value[v] - lowest) < width;
          });
        }
      });
    });
  }

  // An estimate: falling nodes resemble those that fell last.
  offset_t falling_work() const {
    return falling_.size() * (changed_work_ / std::max(n_changed_, 1));
  }

  template <bool AllNodes>
  void recompute(index_t count, offset_t work) {
    crew_->for_ranges(count, work, [&](index_t begin, index_t end, int member_index) {
      with_isa(isa_, [&]() FASTDHC_INLINE {
        Member& member = members_[member_index];
        const Graph graph = graph_;
        const Value* const value = value_.data();
        const index_t* const falling = falling_.data();
        index_t* const slack = slack_.data();
        typename SharedList<Change>::Writer changes(changes_);
        offset_t changed_work = 0;
        for (index_t i = begin; i < end; ++i) {
          if constexpr (!AllNodes) prefetch_rows(i, end, [&](index_t j) { return falling[j]; });
          const index_t v = AllNodes ? i : falling[i];
          const Value from = value[v];
          if (from <= 1) continue;  // final, and no neighbour falls past it
          const HIndex h = member.h_operator(graph.row(v), {value, graph.first_node}, from);
          slack[v] = h.support - h.value;
          changes.push_if(h.value != from, {v, from, static_cast<Value>(h.value)});
          changed_work += (h.value != from) * (graph.degree(v) + kVisitWork);
        }
        member.changed_work += changed_work;
      });
    });
  }

  // Values change only here, after all were computed: that makes the rounds synchronous.
  void publish() {
    n_changed_ = changes_.size();
    crew_->for_ranges(n_changed_, n_changed_, [&](index_t begin, index_t end, int member) {
      Tally& tally = members_[member].tally;
      for (const Change& change : std::span(changes_.data() + begin, changes_.data() + end)) {
        tally.add(change.from == kMax ? graph_.degree(change.node) : change.from, -1);
        tally.add(change.to, 1);
        value_[change.node] = change.to;
      }
    });
  }

  void gather_members() {
    changed_work_ = 0;
    for (Member& member : members_) {
      histogram_.absorb(member.tally);
      changed_work_ += std::exchange(member.changed_work, 0);
    }
  }

  Graph graph_{};
  Crew* crew_ = nullptr;
  Isa isa_{};
  offset_t round_ = 0;
  offset_t changed_work_ = 0;  // of reading the rows of the nodes that changed last
  index_t n_changed_ = 0;
  Buffer<Value> value_;
  Buffer<index_t> slack_;
  SharedList<index_t> falling_;
  SharedList<Change> changes_;
  std::vector<Member> members_;
  Histogram histogram_;
};

}  // namespace fastdhc
