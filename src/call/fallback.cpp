#include "ballast/call/fallback.hpp"

#include "pipeline/pipeline_core.hpp"

namespace ballast::detail {

void note_fallback(Call& call, ErrorKind kind) noexcept {
  PolicyState& state = Access::policy_state(call);
  if (PipelineCore* pipeline = state.stages().pipeline) pipeline->count(PipelineCore::fallbacks);
  state.announce(EventKind::fell_back, [kind](Event& event) { event.error = kind; });
}

const Policy& no_policy() {
  // Never destroyed: calls may run during static destruction.
  static const Policy* const policy = new Pipeline{{.name = "fallback"}};
  return *policy;
}

}  // namespace ballast::detail
