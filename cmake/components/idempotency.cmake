ballast_needs(COMPONENTS http PACKAGES OpenSSL LINK OpenSSL::Crypto DEBIAN libssl-dev)
