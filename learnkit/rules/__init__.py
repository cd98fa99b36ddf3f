"""CN4, the covering rule learner.

Bruha's paper gives the routines, and the rest follows CN2. Read the files in this order:

    covering.py     find a rule, remove what it covers, and repeat
    search.py       the beam search that finds one rule
    evaluation.py   how good a complex is
    routines.py     what to do with an unknown value
    rule.py         selectors and rules
    classifying.py  how rules decide on a new case

Beside it stand the estimator (cn4.py, on model.py), what a routine is handed (holes.py), pruning,
the recorded steps, and engine/, which makes counting quick.
"""

from learnkit.rules.cn4 import CN4
from learnkit.rules.model.fitted import RuleModel
from learnkit.rules.model.rule_list import RuleList
from learnkit.rules.routines import BRUHAS_SIX, ROUTINES, Routine

__all__ = ["BRUHAS_SIX", "CN4", "ROUTINES", "Routine", "RuleList", "RuleModel"]
