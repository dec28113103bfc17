ballast_needs(PACKAGES Threads LINK Threads::Threads)
