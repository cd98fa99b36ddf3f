"""CN4 in words, in full: a student needs nothing but the sheet to work out every blank."""

from learnkit.core.arithmetic import amount, fixed
from learnkit.rules import CN4, routines
from learnkit.rules.evaluation import critical_value

RULES = "Write each rule on its own line, as IF a = x and b = y THEN class, or as OTHERWISE class."

# What each routine does in learning, and in classifying.
ROUTINES: dict[type, tuple[str, str]] = {
    routines.Ignore: (
        "drops every example that has an unknown.",
        "An unknown satisfies no selector.",
    ),
    routines.Missing: (
        "takes unknown as one more value. It satisfies “is unknown” and any selector with !=, "
        "and no other.",
        "An unknown satisfies only “is unknown” and selectors with !=.",
    ),
    routines.Common: (
        "fills in the value with the highest (F + 1) / (N + R), where N examples have the value, "
        "F of them in this example's class, and R is the number of classes.",
        "Fill an unknown with the most common known value of the training examples.",
    ),
    routines.Fraction: (
        "splits the example into a piece for each value, weighted by that value's share of the "
        "known values in the example's class. From then on, each piece is an example of that "
        "weight. A second unknown splits each piece again.",
        "Split the case into a piece for each value of an unknown, weighted by that value's share "
        "of the known values in the training examples. Each piece adds its weight times what it "
        "would add alone; under unordered rules, the default counts only if no piece fires a rule.",
    ),
    routines.Anyvalue: (
        "lets an unknown satisfy every selector, with its full weight.",
        "An unknown satisfies every selector.",
    ),
}


def treating(model: CN4) -> str:
    """What the routine does in learning."""
    routine = type(model.routine_)
    does = ROUTINES.get(routine, ("treats them as shown.", ""))[0]
    if routine in (routines.Common, routines.Fraction):
        where = "If its class has no known value" if model.class_sensitive else "On this sheet"
        does += f" {where}, count all the classes as the example's own."
    return f"Routine {routine.__name__} {does}"


def language(model: CN4) -> str:
    """Which selectors there are."""
    forms = "a = v and a != v" if model.negation else "a = v"
    text = f"A symbolic attribute a has the selectors {forms} for each value v."
    numeric = [attribute for attribute in model.attributes_ if attribute.numeric]
    if numeric:
        text += (
            " A number has a <= t and a > t for each threshold t. The thresholds are the midpoints "
            "between its neighbouring known values in the whole table, and never change."
        )
    if model.routine_.tests_unknown:
        more = ", and a number also “a is known”" * bool(numeric)
        text += f" An attribute with an unknown also has “a is unknown”{more}."
    return (
        f"{text} Selectors are ordered by column, then by value or threshold, then as named here."
    )


def scoring(model: CN4) -> str:
    """The evaluation function as a formula."""
    of = "of a complex that covers p examples of its class and n others is"
    if callable(model.evaluation):
        name = getattr(model.evaluation, "__name__", "your function")
        return f"The score of a complex is {name} of its class counts, its own class first."
    return {
        "laplace": f"The Laplace score {of} (p + 1) / (p + n + {len(model.classes_)}).",
        "m-estimate": f"The m-estimate {of} (p + {amount(model.m)} × prior) / (p + n + "
        f"{amount(model.m)}), where the prior is that class's share of all the examples.",
        "entropy": "The score of a complex is the sum of q × log2(q) over its class shares q.",
    }[model.evaluation]


def searching(model: CN4) -> str:
    """The beam search."""
    possible = (
        ", if no known value can satisfy all its selectors on one attribute (“is unknown” apart)"
    )
    lenient = any(map(model.routine_.satisfies, ["=", *["!="] * model.negation]))
    text = (
        "At first, the best complex and the whole star are the empty complex. At each level, add "
        "each selector to each complex of the star, its parent. Drop a candidate if it covers as "
        f"much as its parent{possible * lenient}, or if it covers a weight below "
        f"{amount(model.min_cover)} of its class. Leave out a selector that a later one implies.\n"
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


def classifying(model: CN4) -> tuple[str, str]:
    """How the rules decide, and what an unknown does if that can be worked by hand."""
    how = "The first rule that fires adds its counts, as shares of 1."
    if not model.ordered_:
        how = "Add up the counts of the rules that fire; if none does, take the default's."
    routine = type(model.routine_)
    unknowns = ROUTINES.get(routine, ("", ""))[1]
    if routine is routines.Common and any(not a.values for a in model.attributes_ if a.numeric):
        unknowns = ""  # the most common number rests on ten intervals
    return f"{how} The probabilities are the shares of the total, and the highest wins.", unknowns
