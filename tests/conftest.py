import io
import sys
from types import SimpleNamespace

import pytest
from hypothesis import settings

from sumwise import cli

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture
def sumwise(monkeypatch, capsys):
    """Run the command line in this process."""

    def invoke(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["sumwise", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            cli.main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code or 0, out=out, err=err)

    return invoke
