"""Time Orange's unordered CN2 on CSV files. rule_speed.py runs this in Orange's environment.

It reads one path a line, and answers each with the CPU seconds of a fit.
"""

import sys
import time
import warnings

from Orange.classification.rules import CN2UnorderedLearner
from Orange.data import Table

warnings.simplefilter("ignore")
for path in sys.stdin:
    table, learner = Table(path.strip()), CN2UnorderedLearner()
    learner.rule_finder.search_algorithm.beam_width = 5
    start = time.process_time()
    learner(table)
    print(time.process_time() - start, flush=True)
