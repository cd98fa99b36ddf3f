"""Why a combiner gave one prediction: the second level's reasons, over those of the first."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from learnkit.combiner.classifiers import decide, probabilities
from learnkit.combiner.judges import Judge, Weighing
from learnkit.combiner.meta_combiner import Classifiers, MetaClassifier
from learnkit.combiner.modern import preparation_reasons
from learnkit.core.arithmetic import first_max
from learnkit.core.explanation import Reason
from learnkit.core.learner import Learner
from learnkit.core.messages import quietly
from learnkit.rules.model.fitted import Fired


def reasons_of(judge: Judge, base: Classifiers, case: pd.DataFrame) -> list[Reason]:
    """The chain of reasons for one case."""
    if isinstance(judge, Weighing):
        return list(_weighed(judge, base, case))
    return list(_meta_rules(judge, base, case))


def deciders_of(judge: Judge, base: Classifiers, cases: pd.DataFrame) -> pd.DataFrame:
    """The first link of each case's chain, for many cases at once."""
    if isinstance(judge, Weighing):
        heard = judge.weights[judge.weights > 0].items()
        voices = [(name, judge.say(name, base[name], cases), weight) for name, weight in heard]
    elif hasattr(judge.model, "deciders"):
        return judge.model.deciders(judge.objects_of(base, cases))
    else:
        voices = [(type(judge.model).__name__, judge.combine(base, cases), 1.0)]
    lines = []
    for name, said, share in voices:
        labels = judge.classes[first_max(said)]
        columns = {"rule": name, "text": [f"{name} decides {label}" for label in labels]}
        lines.append(pd.DataFrame(columns | {"class": labels, "share": share}))
    return pd.concat(lines).sort_index(kind="stable").reset_index(names="position")


def _meta_rules(judge: MetaClassifier, base: Classifiers, case: pd.DataFrame) -> Iterator[Reason]:
    """The meta-rules that fired, each over the base decisions that it rests on."""
    decisions = {name: _decision(name, c, case, judge.classes) for name, c in base.items()}
    if not isinstance(judge.model, Learner):
        label = judge.classes[first_max(judge.combine(base, case)[0])]
        text = f"The meta-classifier, {type(judge.model).__name__}, decides {label}."
        yield Reason("note", text, tuple(decisions.values()), label)
        return
    used = set()
    for reason in judge.model.explain(judge.objects_of(base, case)).reasons:
        selectors = getattr(reason.detail, "selectors", None)
        names = list(decisions if selectors is None else {s.attribute: 0 for s in selectors})
        names = names if reason.label is not None else []
        used.update(names)
        because = (*(decisions[name] for name in names), *reason.because)
        if isinstance(reason, Fired):
            headline = reason.headline.replace("Rule", "Meta-rule")
            reason = replace(reason, text=f"{headline}: {reason.detail}", headline=headline)
        yield replace(reason, because=because, attribute=None)
    if others := tuple(decisions[name] for name in decisions if name not in used):
        yield Reason("note", "These base decisions are tested by no rule that fired.", others)


def _weighed(judge: Weighing, base: Classifiers, case: pd.DataFrame) -> Iterator[Reason]:
    """Each base learner that is heard, with its weight."""
    classes = judge.classes
    for name, weight in judge.weights[judge.weights > 0].items():
        if not judge.of_folds[name]:
            yield _decision(name, base[name], case, classes, weight)
            continue
        members = {f"{name}, trained on all examples,": base[name]}
        for s, classifier in enumerate(judge.of_folds[name], 1):
            members[f"{name}, trained without fold {s},"] = classifier
        said = judge.say(name, base[name], case)[0]
        label = classes[first_max(said)]
        text = (
            f"{name} decides {label}, with probability {said.max():.2f} over its "
            f"{len(members)} classifiers; its weight is {weight:.2f}."
        )
        because = tuple(_decision(who, c, case, classes) for who, c in members.items())
        yield Reason("decision", text, because, label, weight, name)


def _decision(
    name: str,
    classifier: Any,
    case: pd.DataFrame,
    classes: NDArray[Any],
    weight: float | None = None,
) -> Reason:
    """One base classifier's decision, over its own reasons if it can give any."""
    r = decide(classifier, case, classes)[0]
    sure = probabilities(classifier, case, classes)[0, r]
    text = f"{name} decides {classes[r]}, with probability {sure:.2f}"
    text += "." if weight is None else f"; its weight is {weight:.2f}."
    own = classifier.explain(case) if isinstance(classifier, Learner) else None
    because = own.reasons if own else own_reasons(classifier, case)
    return Reason("decision", text, because, classes[r], weight, name, own)


def own_reasons(classifier: Any, case: pd.DataFrame) -> tuple[Reason, ...]:
    """Whatever a base classifier can say about its decision on one case."""
    with quietly():
        if isinstance(classifier, Learner):
            return classifier.explain(case).reasons
        return tuple(preparation_reasons(classifier, case))
