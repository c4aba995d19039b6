"""Encoders that read whole words. Shapes: B problems, L words, K clauses, Q quantities, E and H widths."""
