"""The goal-driven tree decoder and its parts.

Shapes: B problems, N goals, L words, K clauses, C operators, Q quantities, S symbols, H the width.
"""
