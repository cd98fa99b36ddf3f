"""Why a combiner gave one prediction: the second level's reasons, over those of the first."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from learnkit.combiner.classifiers import Classifier, decide, vote_shares
from learnkit.combiner.database import MetaCases
from learnkit.combiner.judges import Judge, MetaClassifier, Weighing, votes_of
from learnkit.combiner.model.wording import in_words, title
from learnkit.combiner.modern import preparation_reasons
from learnkit.core.arithmetic import first_max
from learnkit.core.explanation import Reason
from learnkit.core.learner import Learner
from learnkit.core.messages import quietly
from learnkit.rules.model.fitted import Fired


def reasons_of(judge: Judge, case: MetaCases) -> list[Reason]:
    """The chain of reasons for one case."""
    if isinstance(judge, Weighing):
        return [_weighed(judge, name, w, case) for name, w in judge.weights.items() if w]
    decisions = {name: _decision(name, c, case) for name, c in case.base.items()}
    if isinstance(judge, MetaClassifier) and isinstance(judge.model, Learner):
        reasons = in_words(judge.model).explain(case.decisions).reasons
        return list(_meta_rules(reasons, decisions))
    label = case.classes[first_max(votes_of(judge, case)[0])]
    text = f"The second level, {judge.name}, says {label}."
    return [Reason("note", text, tuple(decisions.values()), label)]


def deciders_of(judge: Judge, cases: MetaCases) -> pd.DataFrame:
    """The first link of each case's chain, for many cases at once."""
    if isinstance(judge, Weighing):
        voices = [(name, judge.say(name, cases), w) for name, w in judge.weights.items() if w]
    elif isinstance(judge, MetaClassifier) and hasattr(judge.model, "deciders"):
        return in_words(judge.model).deciders(cases.decisions)
    else:
        voices = [(judge.name, votes_of(judge, cases), 1.0)]
    lines = []
    for name, said, share in voices:
        labels = cases.classes[first_max(said)]
        columns = {"rule": name, "text": [f"{title(name)} says {label}" for label in labels]}
        lines.append(pd.DataFrame(columns | {"class": labels, "share": share}))
    return pd.concat(lines).sort_index(kind="stable").reset_index(names="position")


def own_reasons(classifier: Classifier, case: pd.DataFrame) -> tuple[Reason, ...]:
    """Whatever a base classifier can say about its decision on one case."""
    with quietly():
        if isinstance(classifier, Learner):
            return classifier.explain(case).reasons
        return tuple(preparation_reasons(classifier, case))


def _meta_rules(reasons: tuple[Reason, ...], decisions: dict[str, Reason]) -> Iterator[Reason]:
    """The meta-rules that fired, each over the base decisions that it rests on."""
    unused = dict(decisions)
    for reason in reasons:
        names = [] if reason.label is None else list(decisions)
        if isinstance(reason, Fired):
            names = list(dict.fromkeys(s.attribute for s in reason.detail.selectors))
            headline = reason.headline.replace("Rule", "Meta-rule")
            reason = replace(reason, text=f"{headline}: {reason.detail}", headline=headline)
        unused = {name: decision for name, decision in unused.items() if name not in names}
        because = (*(decisions[name] for name in names), *reason.because)
        yield replace(reason, because=because, attribute=None)
    if unused:
        text = "These base decisions are tested by no rule that fired."
        yield Reason("note", text, tuple(unused.values()))


def _weighed(judge: Weighing, name: str, weight: float, case: MetaCases) -> Reason:
    """One base learner that is heard, over the classifiers that speak for it."""
    final, said = _decision(name, case.base[name], case), judge.say(name, case)[0]
    of_folds = [
        _decision(f"{title(name)}, trained without fold {s},", classifier, case)
        for s, classifier in enumerate(judge.of_folds.get(name, []), 1)
    ]
    label = case.classes[first_max(said)]
    text = f"{title(name)} says {label}. Its weight is {weight:.2f}."
    because = (final, *of_folds) if of_folds else final.because
    return Reason("decision", text, because, label, weight, name)


def _decision(name: str, classifier: Classifier, case: MetaCases) -> Reason:
    """One base classifier's decision, over its own reasons if it can give any."""
    r = decide(classifier, case.X, case.classes)[0]
    share = vote_shares(classifier, case.X, case.classes)[0, r]
    text = f"{title(name)} says {case.classes[r]}, with {share:.0%} of its vote."
    return Reason("decision", text, own_reasons(classifier, case.X), case.classes[r], None, name)
