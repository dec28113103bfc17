ballast_needs(COMPONENTS sqlite postgres curl DEBIAN postgresql)
