ballast_needs(DEBIAN nginx-light openssl)
