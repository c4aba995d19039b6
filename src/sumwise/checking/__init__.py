"""A given answer against a key or a solution."""
