# Links `target` to the price service, which is generated and compiled once for the demo, tests and benchmark.

find_program(BALLAST_PROTOC protoc)
find_program(BALLAST_GRPC_PLUGIN grpc_cpp_plugin)
if(NOT BALLAST_PROTOC OR NOT BALLAST_GRPC_PLUGIN)
  message(FATAL_ERROR "Ballast: ${target} needs protoc and grpc_cpp_plugin (on Debian: protobuf-compiler-grpc)")
endif()

if(NOT TARGET price_service)
  set(here "${CMAKE_CURRENT_LIST_DIR}")
  set(generated "${PROJECT_BINARY_DIR}/price_service")
  set(outputs prices.pb.cc prices.pb.h prices.grpc.pb.cc prices.grpc.pb.h)
  list(TRANSFORM outputs PREPEND "${generated}/")
  file(MAKE_DIRECTORY "${generated}")
  add_custom_command(OUTPUT ${outputs} DEPENDS "${here}/prices.proto" VERBATIM
    COMMAND "${BALLAST_PROTOC}" "--proto_path=${here}" "--cpp_out=${generated}" "--grpc_out=${generated}"
            "--plugin=protoc-gen-grpc=${BALLAST_GRPC_PLUGIN}" prices.proto)
  add_custom_target(price_service_code DEPENDS ${outputs})
  if(TARGET generated_headers)
    add_dependencies(generated_headers price_service_code)
  endif()

  add_library(price_service STATIC EXCLUDE_FROM_ALL ${outputs} "${here}/server.cpp")
  add_dependencies(price_service price_service_code)
  set_target_properties(price_service PROPERTIES UNITY_BUILD ON)
  target_include_directories(price_service SYSTEM PUBLIC "${generated}")
  target_include_directories(price_service PUBLIC "${here}/..")
  target_link_libraries(price_service PUBLIC ballast::grpc)
endif()
target_link_libraries(${target} PRIVATE price_service)
