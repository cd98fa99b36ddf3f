"""Studies whose scores are typed in, so that the right answers can be worked by hand."""

import pandas as pd

from learnkit.studies import Study


def made_up(scores, kind=Study, fresh=False):
    """`scores` has, by (set, rate) and learner, the cases right out of 100 for each split."""
    rows = [
        {"set": name, "rate": rate, "split": split, "learner": learner, "right": right}
        for (name, rate), learners in scores.items()
        for learner, rights in learners.items()
        for split, right in enumerate(rights)
    ]
    same = {"train": 200, "test": 100, "size": None, "fits": 1, "seconds": 0.5, "fresh": fresh}
    return kind(pd.DataFrame(rows).assign(**same))


def measured(study):
    """The runs, less what depends on the machine."""
    runs = study.runs.drop(columns="seconds")
    return runs.sort_values(["set", "rate", "split", "learner"], ignore_index=True)
