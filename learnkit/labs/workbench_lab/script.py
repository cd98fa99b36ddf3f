"""The Python that does what the workbench did. Every name goes through repr, so it stays text."""

import re
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from learnkit.core.writing import write_whole
from learnkit.labs.parts import TEST_SIZE
from learnkit.labs.workbench_lab.desk import Desk
from learnkit.labs.workbench_lab.experiments import Recipe
from learnkit.labs.workbench_lab.files import File
from learnkit.readers.source import content

UPLOADS = Path("learnkit-uploads")
ENDINGS = {"predictions": "csv", "model": "json", "report": "html"}


def script(desk: Desk) -> str:
    """Code for each page that was used. It saves any upload, so that the code can read it."""
    lines = ["import learnkit as lk", ""]
    lines += [f"model = lk.load_model({_place(desk.file)})"] if desk.saved else _learning(desk)
    lines += ["print(model)"]
    if desk.cases and desk.classified:
        options = desk.cases.reading[0] | desk.cases.reading[1]
        lines += ["", _call("cases, _ = lk.read", _place(desk.cases), "like=model", **options)]
        lines += ["predicted = lk.predictions(model, cases)", "print(predicted)"]
    if desk.classified or not desk.saved:
        lines += [f"print(model.explain({'cases' if desk.classified else 'X'}.iloc[[{desk.row}]]))"]
    if "model" in desk.downloaded:
        lines += [f"lk.save_model(model, {download_name(desk.file, 'model')!r})"]
    if "report" in desk.downloaded and desk.current.assessment:
        lines += [f"lk.save_html(assessment, {download_name(desk.file, 'report')!r})"]
    return "\n".join(lines)


def _learning(desk: Desk) -> list[str]:
    current, data, file, recipe = desk.current, desk.data, desk.file, desk.recipe
    if file.is_bundled and file == File.named(file.name):
        lines = [f"X, y = lk.load({file.name!r})"]
    else:
        lines = [_call("X, y = lk.read", _place(file), **data.options, **file.reading[0])]
    rows = "X, y"
    if recipe.held:
        lines += [f"held = X.sample(frac={TEST_SIZE}, random_state=0).index"]
        rows = "X.drop(held), y.drop(held)"
    if rivals := [r for r, of in desk.compared.items() if of.assessment and r.held == recipe.held]:
        lines += ["for learner in [", *(f"    {_code(rival)}," for rival in rivals), "]:"]
        lines += [f"    print(learner, lk.assess(learner, {rows}, repeats=1))"]
    lines += [f"model = {_code(recipe)}.fit({rows})"]
    if current.assessment:
        lines[-1:] = f"assessment = lk.assess({_code(recipe)}, {rows})", "model = assessment.model"
    if current.edited:
        rules = str(current.in_force).splitlines(keepends=True)
        weights = current.model.class_weight
        lines += ["edited = (", *(f"    {rule!r}" for rule in rules), ")"]
        lines += [f"model = lk.RuleList(edited, class_weight={weights!r}).fit({rows})"]
        if current.assessment:
            lines += [f"assessment = lk.assess(model, {rows})"]
    return [*lines, "print(assessment)"] if current.assessment else lines


def _code(recipe: Recipe) -> str:
    return re.sub(r"\w+\(", r"lk.\g<0>", repr(recipe.learner()))


def _call(function: str, *arguments: str, **options: Any) -> str:
    given = [*arguments, *(f"{name}={value!r}" for name, value in options.items())]
    line = f"{function}({', '.join(given)})"
    return line if len(line) <= 88 else ",\n    ".join(given).join([f"{function}(\n    ", "\n)"])


def _place(file: File) -> str:
    """Where Python finds a file: at its path or else in a copy, which replaces no other file."""
    with suppress(ValueError):
        if file.stamp and content(file.name) == file.data:
            return repr(file.name)
    name = _safe_name(file)
    UPLOADS.mkdir(exist_ok=True)
    for n in count(1):
        path = UPLOADS / (name if n == 1 else name.with_stem(f"{name.stem}-{n}"))
        if not path.exists():
            write_whole(path, file.data)
        if path.is_file() and path.read_bytes() == file.data:
            break
    return repr(path.as_posix())


def download_name(file: File, thing: str) -> str:
    """The name of the predictions, the model or the report that come of a file."""
    return f"{_safe_name(file).stem}-{thing}.{ENDINGS[thing]}"


def _safe_name(file: File) -> Path:
    """A name that leads to no other folder."""
    return Path(re.sub(r"[^\w .()-]", "_", Path(file.name).name).strip(" .")[-100:] or "upload")
