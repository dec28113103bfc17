ballast_needs(PKG_CONFIG grpc++ protobuf DEBIAN libgrpc++-dev libprotobuf-dev pkgconf)
