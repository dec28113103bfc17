# For the tests' loopback socket.
target_include_directories(${target} PRIVATE "${BALLAST_ROOT}/tests")
