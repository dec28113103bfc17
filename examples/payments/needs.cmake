ballast_needs(COMPONENTS sqlite curl PKG_CONFIG cpp-httplib DEBIAN libcpp-httplib-dev)
