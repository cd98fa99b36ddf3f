from learnkit.core.cells import number

__all__ = ["number"]
