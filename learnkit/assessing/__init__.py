"""How good a model is, and the one path from options to a learner, its assessment and its use."""

# ruff: noqa: F401
from learnkit.assessing.assessment import Assessment, assess, measure
from learnkit.assessing.choosing import learner_of
from learnkit.assessing.predicting import Classified, classify, predictions
from learnkit.assessing.returning import SELDOM
