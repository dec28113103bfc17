ballast_needs(DEBIAN protobuf-compiler protobuf-compiler-grpc)
