"""One case on its way down a tree, under one classifying letter."""

import numpy as np
import pandas as pd

from learnkit.core.arithmetic import amount, first_max, plural
from learnkit.core.messages import quietly
from learnkit.trees import Classifying, DecisionTree
from learnkit.trees.model.wording import what_it_did
from learnkit.views import percent


class Flow:
    """The `share` of the case at each node that it reaches, and at the nodes where it `stops`."""

    def __init__(self, model: DecisionTree, case: pd.DataFrame, letter: Classifying) -> None:
        self.tree, self.classes, self.letter = model.nodes_, model.classes_, letter
        with quietly():  # The lab has warned of odd values once already.
            visits = list(model.descend(case, letter))
        self.share = {visit.number: float(visit.arrived.weights[0]) for visit in visits}
        self.stops = {v.number: float(v.stopped.weights[0]) for v in visits if v.stopped}
        self.routes = {v.number: v.route for v in visits if v.route}  # where it met an unknown
        self.asked = {test.column for n in self.share if (test := self.tree[n].test)}
        self.votes = {n: share * self.tree[n].proba for n, share in self.stops.items()}
        self.total = np.sum(list(self.votes.values()), axis=0)
        self.best = int(first_max(self.total))

    def way(self, stop: int) -> str:
        """The last condition before a stop. The drawing shows the whole way."""
        for node in (self.tree[number] for number in self.share):
            if stop in node.branches:
                return node.question.condition(node.branches.index(stop))
        return "the root"

    def __str__(self) -> str:
        result = f"{self.classes[self.best]}, with {percent(self.total[self.best])} of the vote"
        if not self.routes:
            return f"Every tested value is known, so the case reaches one leaf: {result}."
        (number, route), *later = self.routes.items()
        node, letter = self.tree[number], self.letter
        taken = [b for b, child in enumerate(node.branches) if child in self.share]
        if len(taken) > 1:
            shares = [amount(route.spread[b]) for b in taken]
            did = f"divides the band ({', '.join(shares[:4])}{', …' if shares[4:] else ''})"
        else:
            did = what_it_did(letter, node, route, taken[0] if taken else None)
        if later:
            did += f". It meets an unknown at {plural(len(later), 'more test')}"
        end = f"Its {len(self.stops)} pieces add up to" if len(self.stops) > 1 else "That gives"
        name = node.question.attribute.name
        return f"{name} is unknown, so letter {letter.letter} {did}. {end} {result}."
