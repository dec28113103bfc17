ballast_needs(COMPONENTS idempotency PACKAGES "PostgreSQL 14" LINK PostgreSQL::PostgreSQL DEBIAN libpq-dev)
