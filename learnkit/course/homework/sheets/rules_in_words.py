"""CN4 in words, in full: a student needs nothing but the sheet to work out every blank."""

from learnkit.core.arithmetic import amount, fixed
from learnkit.rules import CN4
from learnkit.rules.evaluation import critical_value


def language(model: CN4) -> str:
    """Which selectors there are."""
    forms = "a = v and a != v" if model.negation else "a = v"
    text = f"A symbolic attribute a has the selectors {forms} for each value v."
    numeric = any(attribute.numeric for attribute in model.attributes_)
    if numeric:
        text += (
            " A number has a <= t and a > t for each threshold t. The thresholds are the midpoints "
            "between its neighbouring known values in the whole table, and never change."
        )
    if model.routine_.tests_unknown:
        text += " An attribute with an unknown also has “a is unknown”"
        text += ", and a number also “a is known”." if numeric else "."
    return (
        f"{text} Selectors are ordered by column, then by value or threshold, then as named here."
    )


def searching(model: CN4) -> str:
    """The beam search."""
    text = (
        "At first, the best complex and the whole star are the empty complex. At each level, add "
        "each selector to each complex of the star, its parent. Drop a candidate if it covers as "
        "much as its parent, if no known value can satisfy all its selectors on one attribute "
        f"(“is unknown” apart), or if it covers a weight below {amount(model.min_cover)} of its "
        "class. Leave out a selector that a later one implies.\n"
        "Rank the candidates by higher score, then larger cover, then the earlier new selector, "
        "then the parent that ranked higher. Of candidates that say the same, keep the first. "
    )
    if model.significance is None:
        text += "The top one"
    else:
        critical = critical_value(model.significance, len(model.classes_))
        like = "the examples left" if model.ordered_ else "all the examples"
        text += (
            f"One is significant if G = 2 Σ f ln(f / e) is above {fixed(critical)}, where f are "
            f"its class counts and e the same total spread like {like}. The top significant one"
        )
    whose = "any one class that it covers" if model.ordered_ else "its class"
    end = f", or after level {model.max_length}" if model.max_length else ""
    return (
        f"{text} becomes the best complex only if its score is higher. The next star is the top "
        f"{model.star_size}, without any that would not score higher than the best complex even if "
        f"it kept only the examples of {whose}. The search ends when the star is empty{end}."
    )


def covering(model: CN4) -> str:
    """The covering loop, and how its rules are counted."""
    if model.ordered_:
        return (
            "The best complex becomes a rule, for the most common class that it covers. Remove all "
            "the examples that it covers, and search again on the rest, until none is left or no "
            "complex beats the empty one. Count each rule on the examples that reach it. The "
            "default rule counts those left over (all, if none is left) and gives their most "
            "common class."
        )
    return (
        "Take the classes in order, each starting from all the examples. The best complex becomes "
        "a rule. Remove the examples of its own class that it covers, and search again on the "
        "rest, until none of that class is left or no complex beats the empty one. Count each rule "
        "on all the examples. So does the default rule, which gives the most common class."
    )


def classifying(model: CN4) -> str:
    """How the rules decide."""
    how = "Add up the counts of the rules that fire; if none does, take the default's."
    if model.ordered_:
        how = "The first rule that fires adds its counts, as shares of 1."
    return f"{how} The highest share of this vote wins.\n{model.routine_.in_classifying}"
