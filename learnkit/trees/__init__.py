"""Quinlan's decision trees, with every way of handling unknown values.

Read `growing` first. Then come the three problems: `evaluating`, `partitioning`, `classifying`.
"""

from learnkit.trees.tree import DecisionTree

__all__ = ["DecisionTree"]
