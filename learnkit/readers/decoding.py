"""From bytes to text, or to a refusal that says what the bytes are."""

import math
import re

import charset_normalizer
import puremagic

from learnkit.core.messages import Option, listed, refusal, warn

BINARY = re.compile("[\x01-\x08\x0e-\x19]|(\0[^\0]){3}")
NESTED = re.compile(r'\s*(<[!?a-z]\w*[ >-]|[\[\s]*{\s*"|\[\s*\[)')  # an opening tag, or JSON
SAVE_AS = "Save the table as CSV, TSV, Excel (.xlsx), ARFF or Orange .tab."


def decode(data: bytes, encoding: str | None, usual: str | None = None) -> str:
    """The text of a file. With no encoding, the training file's usual one replaces Windows-1252."""
    fitting = charset_normalizer.from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", usual or "cp1252"],
        threshold=math.inf,  # a table is no prose, so it may look like a mess
        preemptive_behaviour=False,  # a cell may name an encoding
    )
    used = encoding or max(
        (match.encoding for match in fitting),
        key=lambda name: name.startswith("utf"),  # any Unicode text is also garbled Windows-1252
        default="utf_8",
    )
    try:
        text = data.decode(used).removeprefix("\ufeff")
    except LookupError:
        advice = " is not valid. Give a name such as utf-8 or cp1251."
        raise refusal(Option("encoding", used), advice) from None
    except UnicodeError:
        text = None
    if text is None or BINARY.search(text, 0, 4096):
        raise refusal(
            f"The file is not a table{_format(data)}, or not text in "
            f"{encoding or 'UTF-8, UTF-16 or Windows-1252'}. {SAVE_AS} If it is text, use ",
            Option("encoding"),
            ".",
        )
    if NESTED.match(text, 0, 4096):
        raise ValueError(f"The file is HTML, XML or JSON, and not a table. {SAVE_AS}")
    if used == "cp1252" and not (encoding or usual):
        words = re.findall(r"\w{0,20}[^\0-\x7f]\w{0,20}", text[:100_000])
        warn(
            "The file is not UTF-8, and was read as Windows-1252 (cp1252)",
            f", which gives {listed(dict.fromkeys(words), 3)}" if words else "",
            ". If the letters are wrong, use ",
            Option("encoding"),
            ", with a name such as cp1250 or cp1251.",
        )
    return text


def _format(data: bytes) -> str:
    """Asked only after a refusal: by its first bytes, a table that opens with BMI is a bitmap."""
    try:
        return f" (its first bytes say: {puremagic.magic_string(data)[0].name})"
    except (puremagic.PureError, IndexError):
        return ""
