"""Thought expansion, written once for training and solving, over a small scorer protocol."""
