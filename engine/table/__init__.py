"""Reading a table, and the kinds and roles of its columns."""
