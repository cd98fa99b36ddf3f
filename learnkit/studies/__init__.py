"""The two papers' experiments, and the comparison of any classifiers on which both are built."""

from learnkit.studies.comparing import compare, read_study
from learnkit.studies.papers import FoldnessStudy, PackageStudy, foldness, packages
from learnkit.studies.statistics import t_test
from learnkit.studies.study import Study

__all__ = [
    "FoldnessStudy",
    "PackageStudy",
    "Study",
    "compare",
    "foldness",
    "packages",
    "read_study",
    "t_test",
]
