ballast_needs(PACKAGES CURL LINK CURL::libcurl PKG_CONFIG cpp-httplib
              DEBIAN libcurl4-openssl-dev libcpp-httplib-dev)
