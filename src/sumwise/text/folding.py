"""One spelling for look-alike characters, without moving any character's position."""

import string

_WIDE_TO_ASCII = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_LOOK_ALIKES = {
    "-": "−‐‑‒–",
    "'": "’‘ʼ`´",
    '"': "“”",
    "/": "⁄∕",
    " ": "\t\u00a0\u2007\u2009\u202f\u3000\u200b\ufeff",
}
_FOLD = _WIDE_TO_ASCII | {ord(odd): ord(plain) for plain, odds in _LOOK_ALIKES.items() for odd in odds}
# str.lower can change a text's length, which would shift every later span.
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def fold(text: str) -> str:
    return text.translate(_FOLD)


def fold_case(text: str) -> str:
    return fold(text).translate(_LOWER)
