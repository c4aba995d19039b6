"""A model folder: a manifest, and the files that it names and hashes. Nothing in it is pickled."""

from sumwise.bundle.folder import BUNDLED, FolderWriter, ModelFolder
from sumwise.bundle.manifest import Calibration, Manifest, TrainingRecord

__all__ = ["BUNDLED", "Calibration", "FolderWriter", "Manifest", "ModelFolder", "TrainingRecord"]
