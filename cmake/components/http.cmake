# The standard library is enough.
ballast_needs()
