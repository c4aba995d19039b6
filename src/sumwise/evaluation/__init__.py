"""Scoring any `Solver`."""
