"""Reading and writing a model folder."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path

from tokenizers import Tokenizer

from sumwise.atomic import replacing
from sumwise.bundle.manifest import FORMAT_VERSION, Calibration, Manifest, StoredFile, migrated
from sumwise.errors import ModelError, SumwiseError
from sumwise.text.reading import READING_VERSION
from sumwise.text.tokens import ProblemTokenizer

MANIFEST = "manifest.json"
_ASSETS = Path(__file__).parent.parent / "assets"
# By language.
BUNDLED = {"en": _ASSETS / "english", "zh": _ASSETS / "chinese"}


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _write_manifest(folder: Path, manifest: Manifest) -> None:
    with replacing(folder / MANIFEST) as scratch:
        scratch.write_bytes(manifest.model_dump_json(indent=1).encode() + b"\n")


class ModelFolder:
    """An opened folder. Raises `ModelError` if it is missing, damaged or from a newer release."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest = self._read_manifest()
        if self.manifest.reading_version > READING_VERSION:
            raise ModelError(
                f"The model in {path} was trained with version {self.manifest.reading_version} of the text reading, "
                f"and this sumwise has versions up to {READING_VERSION}. Upgrade sumwise."
            )
        for stored in self.manifest.files.values():
            if not (path / stored.name).is_file():
                raise self.damaged(f"{stored.name} is missing")

    @classmethod
    def named(cls, model: str | Path) -> "ModelFolder":
        """A folder's path; or a bundled model's name, where no folder has that name."""
        for bundled in BUNDLED.values():
            if str(model) == bundled.name and not Path(model).exists():
                return cls(bundled)
        return cls(Path(model).expanduser())

    def _read_manifest(self) -> Manifest:
        if not self.path.is_dir():
            raise ModelError(f"There is no model folder at {self.path}.")
        try:
            stored = json.loads((self.path / MANIFEST).read_bytes())
        except FileNotFoundError:
            raise ModelError(f"{self.path} is not a model folder: it has no {MANIFEST}.") from None
        except (OSError, ValueError, RecursionError) as error:
            raise self.damaged(f"{MANIFEST} cannot be read ({error})") from None
        version = stored.get("format_version") if isinstance(stored, dict) else None
        if not isinstance(version, int) or version < 1:
            raise self.damaged(f"{MANIFEST} states no format version")
        if version > FORMAT_VERSION:
            raise ModelError(
                f"The model in {self.path} has format version {version}, and this sumwise reads up to "
                f"{FORMAT_VERSION}. Upgrade sumwise."
            )
        try:
            return Manifest.parse(migrated(stored), MANIFEST)
        except SumwiseError as error:
            raise self.damaged(str(error)) from None

    def damaged(self, cause: str) -> ModelError:
        return ModelError(f"The model in {self.path} is damaged: {cause}. Copy, install or train it again.")

    def has(self, role: str) -> bool:
        return role in self.manifest.files

    def file(self, role: str) -> Path:
        """The path of a file whose hash has just been checked."""
        if not self.has(role):
            raise self.damaged(f"{MANIFEST} names no {role} file")
        stored = self.manifest.files[role]
        path = self.path / stored.name
        try:
            intact = _sha256(path) == stored.sha256
        except OSError as error:
            raise self.damaged(f"{stored.name} cannot be read ({error.strerror})") from None
        if not intact:
            raise self.damaged(f"{stored.name} was cut short or altered")
        return path

    def recalibrate(self, calibration: Calibration) -> None:
        self.manifest = self.manifest.model_copy(update={"calibration": calibration})
        _write_manifest(self.path, self.manifest)

    def tokenizer(self) -> ProblemTokenizer:
        tokenizer, tokens = Tokenizer.from_file(str(self.file("tokenizer"))), self.manifest.tokens
        if tokenizer.token_to_id(tokens.mask_token) is None or not 0 <= tokens.pad_id < tokenizer.get_vocab_size():
            raise self.damaged(f"{MANIFEST} names tokens that the tokenizer lacks")
        return ProblemTokenizer(tokenizer, tokens)


class FolderWriter:
    """Files are named after their content and the manifest goes last, so an earlier model stays whole till then."""

    def __init__(self, path: Path) -> None:
        path.mkdir(parents=True, exist_ok=True)
        self._path = path
        self._files: dict[str, StoredFile] = {}

    def add(self, role: str, suffix: str, write: Callable[[Path], object]) -> Path:
        unnamed = self._path / f".{role}{suffix}"
        with replacing(unnamed) as scratch:
            write(scratch)
        sha256 = _sha256(unnamed)
        self._files[role] = StoredFile(name=f"{role}-{sha256[:8]}{suffix}", sha256=sha256)
        return unnamed.replace(self._path / self._files[role].name)

    def add_text(self, role: str, suffix: str, text: str) -> Path:
        return self.add(role, suffix, lambda path: path.write_bytes(text.encode()))

    def commit(self, manifest: Manifest) -> None:
        try:
            earlier = {stored.name for stored in ModelFolder(self._path).manifest.files.values()}
        except ModelError:
            earlier = set()
        _write_manifest(self._path, manifest.model_copy(update={"files": self._files}))
        for name in earlier - {stored.name for stored in self._files.values()}:
            (self._path / name).unlink(missing_ok=True)
