"""Keeping training and held-out rows apart, and checking that they are."""
