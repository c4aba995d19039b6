"""Public data files: pinned to a commit, checked against a hash, and cached."""

import json
import logging
import os
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import pooch

from sumwise.errors import SumwiseError

HOST = "https://raw.githubusercontent.com"


class Pin(NamedTuple):
    location: str  # below HOST
    sha256: str


@cache
def pins() -> dict[str, Pin]:
    """By owner/repo/path."""
    repos = json.loads(files(__package__).joinpath("pins.json").read_text("utf-8"))
    return {
        f"{repo}/{path}": Pin(f"{repo}/{pinned['commit']}/{path}", sha256)
        for repo, pinned in repos.items()
        for path, sha256 in pinned["files"].items()
    }


def data_folder() -> Path:
    return Path(os.environ.get("SUMWISE_DATA") or pooch.os_cache("sumwise")).expanduser()


def fetch(name: str) -> Path:
    """The local copy of a pinned file. With SUMWISE_DATA set, nothing is downloaded or written."""
    pin, path = pins()[name], data_folder() / name
    if os.environ.get("SUMWISE_DATA"):
        if not path.is_file():
            raise SumwiseError(f"{path} is missing. Add it, or unset SUMWISE_DATA to download it.")
        return path
    url = f"{HOST}/{pin.location}"
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SumwiseError(
            f"Cannot keep data in {data_folder()}: {error.strerror}. Set XDG_CACHE_HOME to a folder that can be "
            "written, or SUMWISE_DATA to one that holds the data."
        ) from None
    try:
        pooch.retrieve(url, f"sha256:{pin.sha256}", fname=path.name, path=path.parent, progressbar=True)
    except OSError as error:  # which the errors of `requests` are too
        raise SumwiseError(
            f"Could not download {url} ({type(error).__name__}). Check the network and the disk, "
            "or set SUMWISE_DATA to a folder that holds the data."
        ) from error
    except ValueError as error:
        raise SumwiseError(f"The download of {url} does not match its sha256, so it was discarded.") from error
    return path
