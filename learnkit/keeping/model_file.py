"""The model file: its version, its checksum, and a clear refusal of any other file."""

import json
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from learnkit.assessing import Assessment
from learnkit.core.limits import MAX_FILE_BYTES
from learnkit.core.messages import warn
from learnkit.core.writing import write_whole
from learnkit.keeping.fitted import describe, rebuild
from learnkit.keeping.privacy import members, routine_of
from learnkit.keeping.values import check_savable
from learnkit.readers.source import content
from learnkit.rules.routines import Neighbours

FORMAT, VERSION = "learnkit model", 2


def save_model(model: Any, path: str | PathLike[str]) -> Path:
    """Save fitted rules, a tree or a combiner of them as one JSON file.

    Parameters
    ----------
    model : CN4, RuleList, DecisionTree, MetaCombiner or Assessment
        It may hold no code of your own, and no classifier of another library. An assessment is
        saved as its model, with the chances that it measured.
    path : str or path
        The file to write. An earlier file is replaced only by a complete one.

    Examples
    --------
    >>> import tempfile
    >>> import learnkit as lk
    >>> rules = lk.CN4(prune=True).fit(*lk.load("labor"))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     again = lk.load_model(lk.save_model(rules, f"{folder}/rules.json"))
    >>> str(again) == str(rules)
    True
    """
    return write_whole(path, model_text(model))


def model_text(model: Any) -> str:
    """The text of a model's file."""
    model = model.model if isinstance(model, Assessment) else model
    check_savable(model)
    check_is_fitted(model)
    body = describe(model)
    file = {"format": FORMAT, "version": VERSION, "checksum": _checksum(body), "model": body}
    text = json.dumps(file, allow_nan=False, separators=(",", ":")) + "\n"
    if len(text) > MAX_FILE_BYTES:
        raise ValueError(f"The model is past the limit of {MAX_FILE_BYTES / 1e6:g} MB. Prune it.")
    if any(isinstance(routine_of(member), Neighbours) for member in members(model)):
        warn(
            "Routine Neighbours needs the training table, so the model file holds "
            f"{model.profile_['rows']:,} whole rows. Share it only with those who may see them.",
            always=True,
        )
    return text


def load_model(path: str | PathLike[str] | bytes) -> Any:
    """Load a model that `save_model` wrote, in this release or an earlier one.

    It takes a path, or the bytes of an upload.

    Examples
    --------
    >>> load_model("lost.json")
    Traceback (most recent call last):
    ValueError: 'lost.json' cannot be read: No such file or directory. Check its name and folder.
    """
    data = content(path)
    name = repr(str(path)) if isinstance(path, str | PathLike) else "The file"
    damaged = ValueError(f"{name} is damaged, or was changed after it was saved. Use another copy.")
    try:
        file = json.loads(data)
    except (ValueError, RecursionError):
        if FORMAT.encode() in data[:100]:
            raise damaged from None
        file = None
    if not isinstance(file, dict) or file.get("format") != FORMAT:
        raise ValueError(f"{name} is not a learnkit model. Give a file that save_model wrote.")
    if type(version := file.get("version")) is int and version > VERSION:
        raise ValueError(
            f"{name} has model format {version}, and this learnkit reads up to format {VERSION}. "
            "Upgrade learnkit."
        )
    try:
        if version not in (1, 2) or file["checksum"] != _checksum(file["model"]):
            raise damaged
        model = rebuild(file["model"])
        model._classify(model._case([np.nan] * model.n_features_in_))  # to fail here, not in use
    except Exception as error:  # whatever does not fit together, the advice is the same
        raise damaged from error
    return model


def _checksum(body: Any) -> str:
    """Of the content, so that a change of line endings or indentation does no harm."""
    return sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()
