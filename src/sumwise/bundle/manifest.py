"""What manifest.json holds."""

from typing import Any

from pydantic import Field

from sumwise.settings import Settings
from sumwise.text.tokens import TokenSettings

FORMAT_VERSION = 2


class Calibration(Settings):
    """confidence = sigmoid(slope * logit(p) + intercept), where p is the model's own probability."""

    slope: float = Field(1.0, gt=0)
    intercept: float = 0.0
    # The least confidence that counts as solved. None if validation showed no level that is reliable.
    threshold: float | None = None


class TrainingRecord(Settings):
    """One run that shaped the weights."""

    data: str
    # Usable training rows, by source.
    sources: dict[str, int]
    settings: dict[str, Any]
    steps: int
    problems_seen: int
    minutes: float
    hardware: str
    validation_accuracy: float | None


class StoredFile(Settings):
    name: str = Field(pattern=r"^\w[\w.-]*$")
    sha256: str


class Manifest(Settings):
    format_version: int = FORMAT_VERSION
    architecture: str
    # Of the text reading that the weights were trained with: see `text.reading.READING_VERSION`.
    reading_version: int = Field(ge=1)
    # Of the training data: "en", "zh", or several with the commonest first, as in "zh+en".
    language: str = "en"
    # The architecture's own settings, constants and thresholds included.
    settings: dict[str, Any]
    tokens: TokenSettings
    calibration: Calibration = Calibration()
    # Oldest first: a model trained from another inherits its records.
    training: tuple[TrainingRecord, ...] = ()
    # By role, such as "tokenizer" or "weights".
    files: dict[str, StoredFile] = Field(default_factory=dict)

    @property
    def languages(self) -> list[str]:
        return self.language.split("+")


def migrated(stored: dict[str, Any]) -> dict[str, Any]:
    """A manifest of any earlier format, in the present one."""
    if stored["format_version"] == 1:  # when there was only one reading
        stored = stored | {"format_version": 2, "reading_version": 1}
    return stored
