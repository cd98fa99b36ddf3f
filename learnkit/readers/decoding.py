"""From bytes to text, or to a refusal that says what the bytes are."""

import re

import puremagic
from bs4 import UnicodeDammit

from learnkit.core.messages import Option, listed, refusal, warn

# What no table of text has: control characters, or a tag or a JSON object where the names belong.
BINARY = re.compile("[\x01-\x08\x0e-\x19]|(\0[^\0]){3}")
NESTED = re.compile(r'\s*(<[!?a-z]\w*[ >-]|[\[\s]*{\s*"|\[\s*\[)')


def decode(data: bytes, encoding: str | None, usual: str | None = None) -> str:
    """The text of a file. With no encoding, the training file's usual one replaces Windows-1252."""
    # It obeys a byte-order mark, and else takes the first that fits. Any bytes fit Latin-1.
    tried = ["utf-8", usual or "windows-1252", "latin-1"]
    used = encoding or str(UnicodeDammit(data or b" ", user_encodings=tried).original_encoding)
    try:
        text = data.decode(used).removeprefix("\ufeff")
    except (LookupError, UnicodeError):
        advice = f" is not valid: the file is not text in {used}. Give a name such as cp1251."
        raise refusal(Option("encoding", used), advice) from None
    if BINARY.search(text, 0, 4096):
        raise refusal(
            f"The file is not a table{_format(data)}, or is damaged, or is not text in {used}. "
            "Save it as CSV or .xlsx, or use ",
            Option("encoding"),
            ".",
        )
    if NESTED.match(text, 0, 4096):
        raise ValueError("The file is HTML, XML or JSON, and not a table. Save it as CSV or .xlsx.")
    if not (used in (encoding, usual) or used.startswith("utf")):
        words = dict.fromkeys(re.findall(r"\w{0,20}[^\0-\x7f]\w{0,20}", text[:100_000]))
        warn(
            f"The file is not UTF-8, and was read as {used.title()}: {listed(words, 3)}. If the "
            "letters are wrong, give a name such as cp1250 or cp1251 in ",
            Option("encoding"),
            ".",
        )
    return text


def _format(data: bytes) -> str:
    """Asked only after a refusal: by its first bytes, a table that opens with BMI is a bitmap."""
    try:
        return f" (its first bytes say: {puremagic.magic_string(data)[0].name})"
    except (puremagic.PureError, IndexError):
        return ""
