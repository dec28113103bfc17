// Internal: the two shapes of work, with and without a `Context&`.
#pragma once

#include <type_traits>

#include "ballast/call/context.hpp"
#include "ballast/outcome/return_traits.hpp"

namespace ballast::detail {

template <class Work>
concept ContextWork = std::is_invocable_v<Work&, Context&>;

template <class Work>
concept PlainWork = !ContextWork<Work> && std::is_invocable_v<Work&>;

template <class Work>
concept AnyWork = ContextWork<Work> || PlainWork<Work>;

template <AnyWork Work>
decltype(auto) invoke_work(Work& work, [[maybe_unused]] Context& context) {
  if constexpr (ContextWork<Work>) {
    return work(context);
  } else {
    return work();
  }
}

template <class Work>
using WorkReturns = typename std::conditional_t<ContextWork<Work>, std::invoke_result<Work&, Context&>,
                                                std::invoke_result<Work&>>::type;

template <class Work>
using ResultOfWork = ResultFor<WorkReturns<Work>>;

}  // namespace ballast::detail
