"""Keeping a fitted model in a JSON file. Loading one runs no code."""

from learnkit.keeping.model_file import load_model, model_text, save_model
from learnkit.keeping.values import check_savable

__all__ = ["check_savable", "load_model", "model_text", "save_model"]
