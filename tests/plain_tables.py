"""Between the engine's DataFrames and the plain learners' dicts."""


def rows_of(X):
    """The rows as dicts, with None for an unknown. An ordered category becomes its positions."""
    X = X.assign(**{a: X[a].cat.codes.where(X[a].notna()) for a in X.select_dtypes("category")})
    return X.astype(object).where(X.notna(), None).to_dict("records")
