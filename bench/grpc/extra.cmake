include("${BALLAST_ROOT}/examples/grpc/service/link.cmake")
