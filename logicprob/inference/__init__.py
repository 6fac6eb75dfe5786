"""A factor graph in, numbers out. Nothing here knows any logic, and every budget for counting is here."""
