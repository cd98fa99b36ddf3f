"""The workbench's state: the files that were opened, the learner, the page and the results."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from learnkit.core.messages import message_of, refusal, warn, worded
from learnkit.labs.inspector_lab.editing import Editor
from learnkit.labs.workbench_lab.choices import Choices, Source
from learnkit.labs.workbench_lab.data import Cases, Data, read_cases, read_data
from learnkit.labs.workbench_lab.learners import Recipe, Trial
from learnkit.labs.workbench_lab.script import safe_name, script

MOST_OPENED = 8  # files that one can go back to


class Desk:
    """A change takes effect only once it has worked, so an error loses nothing."""

    def __init__(self, choices: Choices) -> None:
        self.recipe, self.page, self.pick = Recipe(), "Columns", ""
        self.opened: dict[tuple[str, str, int], Choices] = {}  # the present file is the last
        self.offers: dict[str, Choices] = {}  # other ways to read a file that was refused
        self.saved = False  # whether a model was downloaded
        self._second: Source | None = None
        self._uploads = 0
        self.data: Data
        self.read(choices)

    def read(self, choices: Choices, anew: bool = True) -> None:
        """Read under new choices, and forget all that was worked out under the old ones."""
        source, self.offers = choices.source, {}
        other = bool(self.opened) and source.key != self.data.choices.source.key
        try:
            self.data = read_data(choices, anew)
        except ValueError as error:
            said: str = message_of(error)
            if other:  # the controls still belong to the earlier file
                self.offers = choices.other_ways(error)
                said = worded(error, lambda _: "a button below") if self.offers else said
            raise refusal(f"{source.name}: ", said) from None
        self.opened.pop(source.key, None)
        self.opened = dict([*self.opened.items(), (source.key, self.data.choices)][-MOST_OPENED:])
        self.page, self.row = "Columns" if other else self.page, 0
        self.compared: list[Recipe] = []
        self._trials: dict[Recipe, Trial] = {}
        self._cases: Cases | None = None

    def upload(self, name: str, data: bytes) -> Source:
        """An upload, with its number."""
        self._uploads += 1
        return Source("upload", name, data, self._uploads)

    def open(self, source: Source) -> None:
        """Open a file, with the choices that were last made for it or for the same table."""
        own = [self.opened[source.key]] if source.key in self.opened else []
        self.read(Choices.of_file(source, [*own, *reversed(self.opened.values())]))

    def reopen(self, key: tuple[str, str, int]) -> None:
        """Open a file of the list."""
        origin, name, _ = key
        if origin == "path":
            self.open(Source.of_path(name))
        else:
            self.read(self.opened.get(key) or Choices.of_set(name))

    def refresh(self) -> None:
        """Read the file again if it has been edited since it was opened by its path."""
        if (source := self.data.choices.source).edited:
            self.open(Source.of_path(source.name))
            warn(f"{source.name} has changed, and was read again.")

    def open_cases(self, source: Source) -> None:
        """Take a second file, to classify."""
        if self.data.obstacle:
            raise ValueError(self.data.obstacle)
        try:
            self._cases, self._second = read_cases(source, self.data), source
        except ValueError as error:
            raise ValueError(f"{source.name}: {error}") from None

    def cases(self) -> Cases | None:
        """The second file as it is now, read as the training file now is."""
        if self._second and self._second.edited:
            self.open_cases(Source.of_path(self._second.name))
        elif self._second and not self._cases:
            self.open_cases(self._second)
        return self._cases

    def usable_cases(self) -> Cases | None:
        """The same, or None if it no longer suits the training file."""
        with suppress(ValueError):
            return self.cases()
        return None

    def trial_of(self, recipe: Recipe) -> Trial:
        """What is known of a learner on this table."""
        return self._trials.setdefault(recipe, Trial(recipe, self.data))

    @property
    def trial(self) -> Trial:
        """What is known of the chosen learner."""
        return self.trial_of(self.recipe)

    @property
    def rivals(self) -> list[Trial]:
        """The learners that were compared under the same class weights as the chosen one."""
        alike = (self.trial_of(r) for r in self.compared if r.balanced == self.recipe.balanced)
        return [trial for trial in alike if trial.predicted is not None]

    @property
    def editor(self) -> Editor | None:
        """The inspector's state, if it is on show."""
        shown = self.page == "Inspect" and self.recipe.family == "Rules" and self.trial.model
        return self.trial.inspect(self.usable_cases()) if shown else None

    @property
    def model_name(self) -> str:
        """The name of the model's file."""
        return f"{safe_name(self.data.choices.source).stem}-model.json"

    def python(self) -> str:
        """The code that does the same."""
        if self.data.obstacle:
            raise ValueError(self.data.obstacle)
        save_as = self.model_name if self.saved else None
        return script(self.trial, self.row, self.rivals, self.usable_cases(), save_as)

    def go_to_line(self, line: int) -> None:
        """Choose the example in a row of the file, or else the next in the same direction."""
        lines = self.data.lines
        upwards = line < lines[self.row]
        row = np.searchsorted(lines, line, "right") - 1 if upwards else np.searchsorted(lines, line)
        self.row = int(np.clip(row, 0, len(lines) - 1))

    def click(self, value: str) -> None:
        """Answer a click that needs no slow work."""
        verb, _, what = value.partition(":")
        if verb == "page":
            self.page, self.pick = what, ""
        elif verb in ("kind", "last"):
            self._change_column(verb, *what.split(":"))
        elif verb == "offer":
            self.read(list(self.offers.values())[int(what)])
        elif verb == "rival":
            self.recipe = self.rivals[int(what)].recipe
        elif value == "do:back":
            self.reopen(list(self.opened)[-2])
        elif value == "do:rules":
            self.recipe = Recipe(prune=True, balanced=self.recipe.balanced)
        elif editor := self.editor:
            editor.click(value)
        else:
            self.pick = "" if value == self.pick else value

    def _change_column(self, verb: str, a: str, what: str) -> None:
        """Give a column a kind, or move one of its values to the end of its order."""
        choices, name = self.data.choices, self.data.sheet.names[int(a)]
        if self.data.y is not None:  # a change of kind must not move the class
            choices = choices.but(target=self.data.y.name)
        if verb == "kind":
            self.read(choices.with_kind(name, what), anew=False)
        else:
            order = list(self.data.options["order"][name])
            order.append(order.pop(int(what)))
            self.read(replace(choices, orders=choices.orders | {name: order}), anew=False)
