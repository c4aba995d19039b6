"""Solving on ONNX Runtime, without torch."""
