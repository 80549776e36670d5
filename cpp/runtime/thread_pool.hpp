// Threads that live inside one call, and the way to interrupt them.
//
// No thread outlives its ThreadPool, so the library keeps working in a forked child. The calling
// thread is worker 0: it takes tasks like the others, and it alone runs the poll callback.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "runtime/contract.hpp"
#include "runtime/settings.hpp"
#include "runtime/types.hpp"

namespace fastdhc {

inline constexpr std::size_t kCacheLine = 64;

class ThreadPool {
 public:
  using Task = std::function<void(offset_t task, int worker)>;

  ThreadPool(int size, Poll poll);
  ~ThreadPool();

  int size() const { return size_; }

  // Runs tasks 0 to n_tasks - 1, and rethrows the first exception. Threads start at first need.
  // Each worker starts on its own share of the tasks, and then helps with the others'.
  // It waits for tasks and not for threads, so a worker that has no core holds nothing up.
  void run(offset_t n_tasks, const Task& task);

  // Lets the threads end while the caller goes on, so that it need not wait for them later. It
  // then takes all further tasks itself.
  void dismiss();

  // Throws if the work was cancelled.
  void checkpoint(int worker);

  void report_done(offset_t count) { done_ += count; }
  void report_round(offset_t round) { round_ = round; }  // worker 0 only

 private:
  using Clock = std::chrono::steady_clock;

  struct alignas(kCacheLine) Share {
    std::atomic<offset_t> unclaimed = 0;
    offset_t end = 0;
  };

  void serve(int worker);
  void take_tasks(int worker);
  void wait_for_tasks();
  void poll_if_due();
  void fail(std::exception_ptr error);

  const int size_;
  const Poll poll_;
  Clock::time_point next_poll_;
  offset_t round_ = 0;
  std::vector<std::thread> threads_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::exception_ptr error_;
  const Task* task_ = nullptr;
  std::vector<Share> shares_;
  std::atomic<bool> failed_ = false, closing_ = false;
  std::atomic<offset_t> runs_begun_ = 0;
  alignas(kCacheLine) std::atomic<offset_t> unfinished_ = 0;
  std::atomic<offset_t> done_ = 0;
};

// Splits the loops of one item among all threads of a pool, or keeps them on one worker. Each
// thread that it uses has a slot, below size(), by which a loop finds that thread's own storage.
class Splitter {
 public:
  static Splitter whole(ThreadPool& pool) { return {pool, 0, pool.size()}; }
  static Splitter alone(ThreadPool& pool, int worker) { return {pool, worker, 1}; }

  int size() const { return size_; }
  int worker() const { return worker_; }  // of slot 0

  // For a task that runs in that slot, and keeps its loops to itself.
  Splitter of_slot(int slot) const { return alone(pool_, worker_ + slot); }

  // Whether `work`, in entries read, repays a hand-over to other threads.
  bool shares(offset_t work) const { return size_ > 1 && work >= kMinSharedWork; }

  // Calls body(begin, end, slot) on ranges that cover 0 to count, where slot < size().
  template <class Body>
  void for_ranges(index_t count, offset_t work, const Body& body) {
    if (work < kMinSharedWork) {
      body(0, count, 0);
      return spend(work);
    }
    const offset_t wanted = shares(work) ? kTasksPerWorker * size_ : 1;
    const offset_t n_tasks = std::min<offset_t>(
        count, std::clamp(wanted, (work + kMaxTaskWork - 1) / kMaxTaskWork, work / kMinTaskWork));
    const auto run_task = [&](offset_t task, int slot) {
      body(static_cast<index_t>(count * task / n_tasks),
           static_cast<index_t>(count * (task + 1) / n_tasks), slot);
    };
    if (shares(work)) return pool_.run(n_tasks, run_task);
    for (offset_t task = 0; task < n_tasks; ++task) {
      run_task(task, 0);
      spend(work / n_tasks);
    }
  }

  // Calls body(task, slot) for tasks 0 to n_tasks - 1.
  void for_tasks(offset_t n_tasks, const ThreadPool::Task& body) {
    if (size_ > 1) return pool_.run(n_tasks, body);
    for (offset_t task = 0; task < n_tasks; ++task) body(task, 0);
  }

  // Accounts for work done by this thread, and now and then looks for a cancellation.
  void spend(offset_t work) {
    if ((unchecked_work_ += work + 1) < kMaxTaskWork) return;
    unchecked_work_ = 0;
    pool_.checkpoint(worker_);
  }

  void report_round(offset_t round) {
    if (worker_ == 0) pool_.report_round(round);
  }

 private:
  static constexpr offset_t kMinSharedWork = 1 << 13;
  static constexpr offset_t kMinTaskWork = 1 << 12;
  static constexpr offset_t kMaxTaskWork = 1 << 16;
  static constexpr offset_t kTasksPerWorker = 8;

  Splitter(ThreadPool& pool, int worker, int size) : pool_(pool), worker_(worker), size_(size) {}

  ThreadPool& pool_;
  int worker_;
  int size_;
  offset_t unchecked_work_ = 0;
};

}  // namespace fastdhc
