"""SQL, for SQLite and Postgres alike. Functions take a connection, and never commit."""
