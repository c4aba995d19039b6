"""Showing, scoring and exporting what a model has stored."""
