"""How a study shows itself: the paper's tables, the tests, the ranking and the intervals."""

from markupsafe import Markup

from learnkit.rules import BRUHAS_SIX
from learnkit.studies import tables
from learnkit.studies.papers import FoldnessStudy
from learnkit.studies.study import Study, extent
from learnkit.studies.words import cut, decimals_of, unit_of
from learnkit.views.kit.markup import el
from learnkit.views.kit.palette import legend
from learnkit.views.kit.pieces import columns, disclosure, heading, note, panel, stack
from learnkit.views.kit.registry import view
from learnkit.views.studies.charts import INTERVALS, along_rates, by_learner
from learnkit.views.studies.table_panels import table_panel


@view.register
def study_view(study: Study, pick: str = "") -> Markup:
    """Bruha's tables, Quinlan's, or the same kinds for any other comparison."""
    if isinstance(study, FoldnessStudy) and tables.is_foldness(study):
        body = _foldness(study)
    elif parts := tables.comparisons(study):
        body = [
            disclosure(el("b", title), _comparison(part), opened=at == 0)
            for at, (title, part) in enumerate(parts.items())
        ]
    else:
        results, *others = (table_panel(table) for table in tables.general_tables(study))
        body = [results, _charts(study), *others]
    warning = tables.unfinished(study)
    return stack(heading(study.title, extent(study)), warning and note(warning), body)


def _foldness(study: FoldnessStudy) -> list[Markup]:
    panels = {name: table_panel(table) for name, table in tables.foldness_tables(study).items()}
    body = [columns(panels["ours"], panels["published"]), panels.get("claims", Markup())]
    # Routine Ignore lies so far behind that it would squeeze the combiners' intervals to dots.
    combiners = study.select(learners=[n for n in study.learners if n not in BRUHAS_SIX])
    beyond = [panels["beyond"]] if "beyond" in panels else []
    return [*body, columns(*beyond, _differences(combiners, tables.usual(study)))]


def _comparison(study: Study) -> Markup:
    panels = tables.results_table(study), tables.ranking_table(study)
    return stack(
        [table_panel(table) for table in panels], _differences(study, tables.leader(study))
    )


def _charts(study: Study) -> Markup:
    scale = unit_of(study), not study.scoring, decimals_of(study)
    if len(study.rates) > 1 and len(study.learners) <= tables.MOST_COLUMNS:
        names = [cut(name, 40) for name in study.learners]
        means = panel("As values vanish", along_rates(study.summary("rate"), *scale), legend(names))
    else:
        means = panel("Overall", by_learner(study.summary([]), *scale))
    if len(study.learners) < 2:
        return stack(means, INTERVALS)
    return columns(means, _differences(study, tables.leader(study)))


def _differences(study: Study, rival: str) -> Markup:
    label = f"{study.scoring or f'points of {study.measure}'} above {cut(rival)}"
    summary = study.summary([], against=rival)
    chart = by_learner(summary, label, False, decimals_of(study), differences=True)
    return panel("Paired differences, overall", chart, INTERVALS)
