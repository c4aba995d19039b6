"""The entry of the `sumwise` command and of `python -m sumwise`."""

import sys

_INTERRUPTED = 130


def main() -> None:
    try:
        from sumwise import cli  # here, since Ctrl-C often comes during the imports

        cli.main()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


if __name__ == "__main__":
    main()
