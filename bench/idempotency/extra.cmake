# For the private PostgreSQL.
target_include_directories(${target} PRIVATE "${BALLAST_ROOT}/tests")
