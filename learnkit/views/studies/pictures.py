"""How a study shows itself: the paper's tables, the tests, the ranking and the intervals."""

from collections.abc import Sequence

from markupsafe import Markup

from learnkit import views
from learnkit.rules import BRUHAS_SIX
from learnkit.studies import FoldnessStudy, tables
from learnkit.studies.study import Study, extent
from learnkit.studies.words import cut, decimals_of, unit_of
from learnkit.views import columns, el, note, panel, stack
from learnkit.views.studies.charts import along_rates, by_learner
from learnkit.views.studies.intervals import span

INTERVALS = note("95% intervals: thick by the plain t-test, thin by the corrected.")


@views.view.register
def study_view(study: Study, pick: str = "") -> Markup:
    """Bruha's tables, Quinlan's, or the same kinds for any other comparison."""
    if isinstance(study, FoldnessStudy) and tables.is_foldness(study):
        body = _foldness(study)
    elif parts := tables.comparisons(study):
        body = [
            views.disclosure(el("b", title), _comparison(part), opened=at == 0)
            for at, (title, part) in enumerate(parts.items())
        ]
    else:
        results, *others = map(_table, tables.general_tables(study))
        body = [results, _charts(study), *others]
    warning = tables.unfinished(study)
    return stack(views.heading(study.title, extent(study)), warning and note(warning), body)


def _foldness(study: FoldnessStudy) -> list[Markup]:
    panels = {name: _table(table) for name, table in tables.foldness_tables(study).items()}
    first = columns(panels.pop("ours"), panels.pop("published")), panels.pop("claims", Markup())
    # Routine Ignore lies so far behind that it would squeeze the combiners' intervals to dots.
    combiners = study.select(learners=[n for n in study.learners if n not in BRUHAS_SIX])
    return [*first, columns(*panels.values(), _differences(combiners, tables.usual(study)))]


def _comparison(study: Study) -> Markup:
    panels = map(_table, [tables.results_table(study), tables.ranking_table(study)])
    return stack(panels, _differences(study, tables.leader(study)))


def _charts(study: Study) -> Markup:
    curves = len(study.rates) > 1 and len(study.learners) <= tables.MOST_COLUMNS
    summary = study.summary("rate" if curves else [])
    scale = unit_of(study), span(summary, percent=not study.scoring), decimals_of(study)
    if curves:
        key = views.legend([cut(name, 40) for name in study.learners])
        means = panel("As values vanish", along_rates(summary, *scale), key, INTERVALS)
    else:
        means = panel("Overall", by_learner(summary, *scale), INTERVALS)
    if len(study.learners) < 2:
        return means
    return columns(means, _differences(study, tables.leader(study)))


def _differences(study: Study, rival: str) -> Markup:
    label = f"{study.scoring or f'points of {study.measure}'} above {cut(rival)}"
    summary = study.summary([], against=rival)
    chart = by_learner(summary, label, span(summary, 0), decimals_of(study), differences=True)
    return panel("Paired differences, overall", chart, INTERVALS)


def _table(table: tables.StudyTable) -> Markup:
    def cells(row: Sequence[tables.Cell | str]) -> list[object]:
        return [
            el("div.lk-words", c) if j in table.words else c for j, c in enumerate(map(_cell, row))
        ]

    body = views.data_table(cells(table.header), map(cells, table.rows), table.numeric)
    return panel(table.title, el("div.lk-results", body), table.note and note(table.note))


def _cell(cell: tables.Cell | str) -> object:
    if isinstance(cell, str):
        return cell
    if cell.tone:
        return views.badge(cell.text, cell.tone)
    text = el("b.lk-marked.lk-best", cell.text) if cell.best else cell.text
    return [text, cell.aside and views.muted(cell.aside)]
