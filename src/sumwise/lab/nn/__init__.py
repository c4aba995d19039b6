"""Torch layers and encoders that models are wired from."""
