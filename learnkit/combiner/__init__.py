"""Bruha's S-fold meta-combiner, as a scikit-learn classifier that records its steps.

`learnkit.plain.combiner` is the same algorithm in a form for reading. Here, meta_combiner.py has
the steps, and each decision has a file: folds.py (who is held out), database.py (what the second
level sees), judges.py (the second level) and foldness.py (choosing S). classifiers.py trains and
asks any classifier, modern.py has today's learners, and model/ explains a fitted combiner.
"""

from learnkit.combiner.estimator import MetaCombiner
from learnkit.combiner.judges import Judge
from learnkit.combiner.modern import baselines

__all__ = ["Judge", "MetaCombiner", "baselines"]
