"""Decoders that write an expression from left to right, and the encoders that they read.

B counts problems, N hypotheses, L words, T the tokens written and S the tokens there are. H is the states' width.
"""
