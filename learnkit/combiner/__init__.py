"""The S-fold meta-combiner. Read meta_combiner.py first."""

from learnkit.combiner.meta_combiner import MetaCombiner

__all__ = ["MetaCombiner"]
