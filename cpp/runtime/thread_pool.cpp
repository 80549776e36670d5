#include "runtime/thread_pool.hpp"

#include <system_error>
#include <utility>

namespace fastdhc {
namespace {

using namespace std::chrono_literals;

constexpr auto kPollInterval = 50ms;
constexpr auto kSpinTime = 1ms;  // phases follow each other faster than a sleeping thread wakes
constexpr auto kNap = 100us;

struct Cancelled {};

// Waits briefly for `done` without sleeping, and returns whether it came true.
template <class Condition>
bool spin_until(const Condition& done) {
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  do {
    for (int attempt = 0; attempt < 2048; ++attempt) {
      if (done()) return true;
    }
    std::this_thread::yield();
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

}  // namespace

ThreadPool::ThreadPool(int size, Poll poll)
    : size_(size), poll_(std::move(poll)), next_poll_(Clock::now() + kPollInterval), shares_(size) {
  FASTDHC_ASSERT(size >= 1);
}

ThreadPool::~ThreadPool() {
  dismiss();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::dismiss() {
  {
    std::lock_guard lock(mutex_);
    closing_ = true;
  }
  wake_.notify_all();
}

void ThreadPool::run(offset_t n_tasks, const Task& task) {
  {
    std::lock_guard lock(mutex_);
    FASTDHC_ASSERT(unfinished_ == 0);  // a task must not start tasks
    task_ = &task;
    unfinished_ = n_tasks;
    for (int worker = 0; worker < size_; ++worker) {
      shares_[worker].end = n_tasks * (worker + 1) / size_;
      shares_[worker].unclaimed = shares_[worker].end - n_tasks * worker / size_;
    }
    ++runs_begun_;
  }
  wake_.notify_all();
  try {
    while (!closing_ && std::ssize(threads_) + 1 < std::min<offset_t>(size_, n_tasks)) {
      threads_.emplace_back(&ThreadPool::serve, this, static_cast<int>(threads_.size()) + 1);
    }
  } catch (const std::system_error&) {
    // The system has no thread to give. Those that run take every task.
  } catch (...) {
    fail(std::current_exception());
  }
  take_tasks(0);
  wait_for_tasks();
  if (failed_) std::rethrow_exception(error_);
}

void ThreadPool::checkpoint(int worker) {
  if (failed_) throw Cancelled{};
  if (worker == 0) poll_if_due();
}

void ThreadPool::serve(int worker) {
  while (!closing_) {
    const auto needed = [this, seen = runs_begun_.load()] {
      return closing_ || runs_begun_ != seen;
    };
    take_tasks(worker);
    if (spin_until(needed)) continue;
    std::unique_lock lock(mutex_);
    wake_.wait(lock, needed);
  }
}

void ThreadPool::take_tasks(int worker) {
  offset_t n_done = 0;
  for (int step = 0; step < size_; ++step) {
    Share& share = shares_[(worker + step) % size_];
    for (offset_t left = share.unclaimed; left > 0; left = share.unclaimed) {
      if (!share.unclaimed.compare_exchange_weak(left, left - 1)) continue;
      // A claimed task keeps run() from returning, so task_ and the share are now safe to read.
      try {
        if (!failed_) (*task_)(share.end - left, worker);
        if (!failed_) checkpoint(worker);
      } catch (...) {
        fail(std::current_exception());
      }
      ++n_done;
    }
  }
  if (n_done > 0) unfinished_ -= n_done;
}

void ThreadPool::wait_for_tasks() {
  if (spin_until([this] { return unfinished_ == 0; })) return;
  while (unfinished_ > 0) {
    std::this_thread::sleep_for(kNap);
    try {
      if (!failed_) poll_if_due();
    } catch (...) {
      fail(std::current_exception());
    }
  }
}

void ThreadPool::poll_if_due() {
  if (Clock::now() < next_poll_) return;
  poll_(done_, round_);
  next_poll_ = Clock::now() + kPollInterval;
}

void ThreadPool::fail(std::exception_ptr error) {
  std::lock_guard lock(mutex_);
  if (!error_) error_ = std::move(error);
  failed_ = true;
}

}  // namespace fastdhc
