"""The meta-object builder: the frames of a combiner's trace, their sentences and their clicks."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from markupsafe import Markup

from learnkit import views
from learnkit.combiner import MetaCombiner
from learnkit.combiner.model.reasons import own_reasons
from learnkit.combiner.model.wording import title
from learnkit.core.tracing import Trace
from learnkit.views import el, muted
from learnkit.views.combiner import levels, questions
from learnkit.views.combiner.drawing import BothLevels
from learnkit.views.combiner.journey import NEW, Journey, Moment
from learnkit.views.explanations.picture import because, chain

# Each line of pseudocode, after the kinds of frame that light it.
CODE = {
    "choose partition": "deal the examples into S folds",
    "fold": "for each fold: train the base learners on the other folds",
    "decide": "  classify each example",
    "land meta-objects": "  add its decisions and its true class to the meta-database",
    "meta": "train the meta-learner on the meta-database",
    "refit": "train the base learners again, on all the examples",
    "classify": "new case → decisions → class",
}
HINT = "Click a row of decisions to see why, or click a classifier."


@views.storyboard_of(MetaCombiner)
class MetaObjects(views.Storyboard):
    """The combiner at work. The last two frames send `case` through both levels."""

    title, unit = "Meta-objects", "fold"

    def __init__(self, trace: Trace, case: object = None) -> None:
        super().__init__(trace)
        self.journey = Journey(trace, case)
        self.moments, self.questions = self.journey.moments, dict(questions.of_run(self.journey))
        # A saved player asks about the same rows in each frame.
        self._why = cache(lambda i: el("div.lk-why", self._why_each(i)))

    def __len__(self) -> int:
        return len(self.moments)

    def stops(self) -> list[int]:
        """The last frame of each fold, and each frame outside the folds."""
        folds = [moment.fold for moment in self.moments]
        return [at for at, fold in enumerate(folds) if fold is None or fold != folds[at + 1]]

    def poster(self) -> int:
        """The second example has just landed."""
        return int(self.journey.lands_at[self.journey.order[1]])

    def asks(self) -> list[int]:
        return list(self.questions)

    def question(self, at: int) -> views.StepQuestion:
        return self.questions[at](self.journey, at)

    def narrate(self, at: int) -> str:
        return self._sentence(self.moments[at])

    def _sentence(self, moment: Moment) -> str:
        journey, why, (kind, fold, i) = self.journey, self.journey.why, moment
        if i is None:
            return str(journey.steps[kind, fold])
        name, counts = journey.name(i), Counter(journey.table.classes[journey.decisions[i]])
        said = ", ".join(f"{n} for {label}" for label, n in counts.most_common())
        fired = [
            " ".join(rule.lines[:-1]) or "OTHERWISE" for rule in journey.findings if rule.fires
        ]
        follows = f"follows “{fired[0]}” and " if len(fired) == 1 else ""
        ways = "Each is named after how it treats a “?”. " if journey.model.base is None else ""
        return {
            "decide": f"The classifiers never saw {name}, and get only its attributes. {ways}They "
            f"decide: {said}.",
            "land": f"The decisions and the true class become one row: the meta-object of {name}.",
            "look back": f"Looking back at {name}, while its fold was held out: {said}.",
            "classify": f"Level 2 sees only these decisions. It {follows}says {why.prediction}, "
            f"with {why.proba.max():.0%} of its own vote.",
        }[kind]

    def frame(self, at: int, pick: str = "") -> Markup:
        """After a click, the sentence and the drawing too are about what was clicked."""
        journey, moment = self.journey, self.moments[at]
        kind, _, number = pick.partition(":")
        i, learner = int(number or 0), ""
        foot = muted("✗ marks a wrong decision. ", el("span.lk-live", HINT))
        if kind == "example":
            foot = self._why(i)
            if i not in (NEW, moment.example):
                moment = Moment("look back", journey.fold_of[i], i)
        elif kind == "learner":
            learner = journey.names[i]
            step = moment.fold is not None and journey.examined[moment.fold, learner]
            foot = el("div", step, levels.picture(journey.classifiers(moment.fold)[learner]))
        drawing = BothLevels(journey, at, moment, learner)
        if kind == "pile":
            rows = next(rows for rows in drawing.lines if i in rows)
            foot = levels.objects_table(journey.model, rows[drawing.landed[rows]], journey.name)
        whole = views.scene(drawing.draw(), foot=foot, details=self._details(at))
        return el(
            "div",
            views.stack(views.narration(self._sentence(moment)), whole),
            data_step=at,
            data_pick=pick,
        )

    def _why_each(self, i: int) -> Iterator[Markup]:
        """What each base classifier made of an unknown of example i. Each line opens."""
        journey, classes = self.journey, self.trace.table.classes
        classifiers = journey.classifiers(None if i == NEW else journey.fold_of[i])
        for name, r in zip(journey.names, journey.decisions[i], strict=True):
            reasons = own_reasons(classifiers[name], journey.row(i))
            links = [reason for top in reasons for _, reason in top.walk()]
            links.sort(key=lambda reason: reason.kind != "unknown")
            why = muted(links[0].text if links else "It gives no reasons.")
            says = el("b", title(name)), " says ", views.chip(r, classes), ". ", why
            yield views.disclosure(says, chain(reasons, classes))

    def _details(self, at: int) -> dict[str, object]:
        (kind, _, i), classes = self.moments[at], self.trace.table.classes
        kind = "classify" if i == NEW else kind
        lit = [n for n, kinds in enumerate(CODE) if kind in kinds.split()]
        return {
            "Why": at == len(self) - 1 and because(self.journey.why),
            "Classes": len(classes) > 2 and views.legend(classes),
            "Level 2": kind in ("meta", "refit", "classify")
            and levels.second_level(self.trace.model),
            "Algorithm": views.pseudocode(list(CODE.values()), lit),
        }
