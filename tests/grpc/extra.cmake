# ThreadSanitizer cannot see the locks inside a gRPC that was built without it, and so takes every message that
# passes between gRPC's threads for a race, in gRPC's inline code and in its caller's alike. Suppressing those
# would hide real races too, so one skipped test says that these did not run.
if(BALLAST_SANITIZE MATCHES thread)
  set(notice "${CMAKE_CURRENT_BINARY_DIR}/grpc_skipped.cpp")
  file(CONFIGURE OUTPUT "${notice}" CONTENT [[
#include <gtest/gtest.h>
TEST(ThreadSanitizer, EveryTest) { GTEST_SKIP() << "the system's gRPC is not built with ThreadSanitizer"; }
]])
  set_target_properties(${target} PROPERTIES SOURCES "${notice}" LINK_LIBRARIES GTest::gmock_main)
else()
  include("${BALLAST_ROOT}/examples/grpc/service/link.cmake")
endif()
