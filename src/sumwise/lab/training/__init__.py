"""The one training loop, its checkpoints, and export to ONNX."""
