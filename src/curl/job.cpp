#include "curl/job.hpp"

#include <stdexcept>

#include "options/faults.hpp"

namespace ballast::curl {
namespace {

CallOptions limited_by(const BodySource& body, CallOptions call) {
  call.repeatable = call.repeatable && body.replayable();
  return call;
}

}  // namespace

Job::Job(const RequestView& given, const Streams& given_streams, const Options& options,
         const CallOptions& call)
    : request{given},
      streams{given_streams},
      max_reply_bytes{options.max_reply_bytes},
      body{request.body, streams.upload},
      exchange{request.method,
               request.headers,
               {.generate_keys = options.generate_keys, .send_context = options.send_context},
               limited_by(body, call)} {
  if (request.method == "HEAD" && body.present()) {
    throw std::invalid_argument{"ballast: a HEAD request cannot have a body"};
  }
}

Options checked(const Options& options) {
  detail::Faults faults{"curl client", ""};
  faults.within("max_idle_connections", static_cast<double>(options.max_idle_connections), 1, 65536);
  faults.raise_if_any();
  return options;
}

}  // namespace ballast::curl
