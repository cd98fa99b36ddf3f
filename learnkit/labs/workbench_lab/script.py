"""The Python that does what the workbench did. Every name goes through repr, so it stays text."""

import re
from contextlib import suppress
from itertools import count
from pathlib import Path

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
    lines = [f"model = lk.load_model({_place(desk.file)})"] if desk.saved else _learning(desk)
    lines = ["import learnkit as lk", "", *lines, "print(model)"]
    if desk.cases and desk.classified:
        lines += [
            f"cases, _ = lk.read({_arguments(desk.cases, desk.cases.reading[1])}, like=model)",
            "predicted = lk.predictions(model, cases)",
            "print(predicted)",
            f"print(model.explain(cases.iloc[[{desk.row}]]))",
        ]
    elif not (desk.cases or desk.saved):
        lines += [f"print(model.explain(X.iloc[[{desk.row}]]))"]
    if "model" in desk.downloaded:
        lines += [f"lk.save_model(model, {download_name(desk.file, 'model')!r})"]
    if "report" in desk.downloaded and desk.current.report:
        lines += [f"lk.save_html(assessment, {download_name(desk.file, 'report')!r})"]
    return "\n".join(lines)


def _learning(desk: Desk) -> list[str]:
    current, file, learner, rows = desk.current, desk.file, _code(desk.recipe), "X, y"
    if file.is_bundled and file == File.named(file.name):
        lines = [f"X, y = lk.load({file.name!r})"]
    else:
        lines = [f"X, y = lk.read({_arguments(file, desk.data.options)})"]
    if desk.recipe.held:
        lines += [f"held = y.groupby(y).sample(frac={TEST_SIZE}, random_state=0).index"]
        rows = "X.drop(held), y.drop(held)"
    if rivals := [f"    {_code(rival)}," for rival, of in desk.compared.items() if of.assessment]:
        lines += ["for learner in [", *rivals, "]:"]
        lines += [f"    print(learner, lk.assess(learner, {rows}, repeats=1))"]
    if current.edited:
        rules = (f"    {rule!r}" for rule in str(current.in_force).splitlines(keepends=True))
        lines += ["edited = (", *rules, ")"]
        learner = "lk.RuleList(edited)"
    if current.report:
        assessed = f"assessment = lk.assess({learner}, {rows})"
        return [*lines, assessed, "print(assessment)", "model = assessment.model"]
    return [*lines, f"model = {learner}.fit({rows})"]


def _code(recipe: Recipe) -> str:
    return re.sub(r"\w+\(", r"lk.\g<0>", repr(recipe.learner()))


def _arguments(file: File, options: dict[str, object]) -> str:
    """The arguments of `read`, with a line for each option."""
    named = (f"{name}={value!r}" for name, value in (file.reading[0] | options).items())
    return ",\n    ".join([_place(file), *named])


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
