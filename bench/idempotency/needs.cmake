ballast_needs(COMPONENTS sqlite postgres DEBIAN postgresql)
