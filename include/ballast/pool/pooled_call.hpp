// Internal: the typed half of the driver that runs attempts on a pool.
#pragma once

#include <exception>
#include <memory>
#include <type_traits>
#include <utility>

#include "ballast/call/steps.hpp"
#include "ballast/call/work.hpp"
#include "ballast/outcome/returned.hpp"

namespace ballast {

class ThreadPool;

namespace detail {

/// One attempt's work and what it returns, which the pool keeps if the caller leaves.
class PooledWork {
 public:
  virtual ~PooledWork() = default;
  virtual Verdict run(Context& context) = 0;
};

class WorkSource {
 public:
  [[nodiscard]] virtual std::shared_ptr<PooledWork> make_work() const = 0;

 protected:
  ~WorkSource() = default;
};

/// Drives the call to its end. Returns the work whose answer is the call's, if any is.
std::shared_ptr<PooledWork> drive_on_pool(const ThreadPool& pool, Call& call, const WorkSource& source);

template <class Work>
class TypedWork final : public PooledWork {
 public:
  explicit TypedWork(std::shared_ptr<Work> work) noexcept : work_{std::move(work)} {}

  Verdict run(Context& context) override {
    return returned_.capture([&]() -> decltype(auto) { return invoke_work(*work_, context); });
  }
  Returned<WorkReturns<Work>>& returned() noexcept { return returned_; }

 private:
  std::shared_ptr<Work> work_;
  Returned<WorkReturns<Work>> returned_;
};

/// Attempts may overlap, so they share the work only if calling it leaves it unchanged. Otherwise each gets a
/// copy, and work that cannot be copied runs once.
template <class Work>
class OwnedWork final : public WorkSource {
 public:
  static constexpr bool shared = AnyWork<const Work>;
  static constexpr bool copied = !shared && std::is_copy_constructible_v<Work>;
  using Held = std::conditional_t<shared, const Work, Work>;

  explicit OwnedWork(Work&& work) : original_{std::make_shared<Work>(std::move(work))} {}

  [[nodiscard]] std::shared_ptr<PooledWork> make_work() const override {
    if constexpr (copied) {
      return std::make_shared<TypedWork<Held>>(std::make_shared<Work>(*original_));
    } else {
      return std::make_shared<TypedWork<Held>>(original_);
    }
  }

 private:
  std::shared_ptr<Held> original_;
};

template <class Work, class Conclusion>
// NOLINTNEXTLINE(performance-unnecessary-value-param): changed for some types of work
auto call_pooled(const Policy& policy, const ThreadPool& pool, CallOptions options, Work work,
                 const Conclusion& conclusion) {
  using Owned = OwnedWork<Work>;
  using Held = typename Owned::Held;
  if constexpr (!Owned::shared && !Owned::copied) options.repeatable = false;

  Call call{policy, options, {.cancels = false, .overlaps = true}};
  const Owned owned{std::move(work)};
  const std::shared_ptr<PooledWork> answer = drive_on_pool(pool, call, owned);
  Returned<WorkReturns<Held>> nothing;
  return conclusion.conclude(call, answer ? static_cast<TypedWork<Held>&>(*answer).returned() : nothing);
}

}  // namespace detail

}  // namespace ballast
