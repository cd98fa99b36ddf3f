"""The engine of CN4, the covering rule learner. To learn the algorithm, read `plain/rules.py`.

covering.py     find a rule, remove what it covers, and repeat
search.py       the beam search that finds one rule
evaluation.py   how good a complex is
routines.py     what to do with an unknown value; holes.py is what a routine is handed
classifying.py  how rules decide on a new case
pruning.py      a few short rules in place of many
steps.py        what is recorded for the pictures
engine/         quick counting
model/          the fitted rules, and written ones
"""

from learnkit.rules.cn4 import CN4
from learnkit.rules.model.fitted import RuleModel
from learnkit.rules.model.rule_list import RuleList
from learnkit.rules.routines import BRUHAS_SIX, ROUTINES, Routine

__all__ = ["BRUHAS_SIX", "CN4", "ROUTINES", "Routine", "RuleList", "RuleModel"]
