ballast_needs(PACKAGES "Boost 1.81 CONFIG" LINK Boost::headers DEBIAN libboost1.81-dev)
