"""Pictures of studies. Only plots.py loads matplotlib, and only `Study.plot` loads that."""

from learnkit.views.studies import pictures  # noqa: F401
