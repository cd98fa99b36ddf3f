"""How a study shows itself: the paper's tables, the tests, the ranking and the intervals."""

from collections.abc import Sequence

from markupsafe import Markup

from learnkit import views
from learnkit.rules import BRUHAS_SIX
from learnkit.studies import FoldnessStudy, tables
from learnkit.studies.study import Study, extent
from learnkit.studies.words import cut, decimals_of, unit_of
from learnkit.views import columns, el, note, panel, stack
from learnkit.views.studies.charts import by_learner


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
        body = [*map(_table, tables.general_tables(study)), _intervals(study)]
    warning = tables.unfinished(study)
    return stack(views.heading(study.title, extent(study)), warning and note(warning), body)


def _foldness(study: FoldnessStudy) -> list[Markup]:
    panels = {name: _table(table) for name, table in tables.foldness_tables(study).items()}
    first = columns(panels.pop("ours"), panels.pop("published")), panels.pop("claims", Markup())
    # Routine Ignore lies so far behind that it would squeeze the combiners' intervals to dots.
    combiners = study.select(learners=[n for n in study.learners if n not in BRUHAS_SIX])
    return [*first, columns(*panels.values(), _intervals(combiners, tables.usual(study)))]


def _comparison(study: Study) -> Markup:
    panels = _table(tables.results_table(study)), _table(tables.ranking_table(study))
    return stack(panels, _intervals(study))


def _intervals(study: Study, rival: str | None = None) -> Markup:
    """Each learner's overall gain on a rival or, if it is the only one, its mean."""
    title, label = "Overall", unit_of(study)
    if len(study.learners) > 1:
        title, rival = "Paired differences, overall", rival or tables.leader(study)
        label += f", minus that of {cut(rival)}"
    chart = by_learner(study.summary([], against=rival), label, decimals_of(study))
    return panel(title, chart, note("95% intervals: thick is plain, and thin is corrected."))


def _table(table: tables.StudyTable) -> Markup:
    def cells(row: Sequence[tables.Cell | str]) -> list[object]:
        return [
            el("div.lk-words", c) if j in table.words else c for j, c in enumerate(map(_cell, row))
        ]

    body = views.data_table(cells(table.header), map(cells, table.rows), table.numeric)
    return panel(table.title, el("div.lk-dense.lk-results", body), table.note and note(table.note))


def _cell(cell: tables.Cell | str) -> object:
    if isinstance(cell, str):
        return cell
    if cell.tone:
        return views.badge(cell.text, cell.tone)
    text = el("b.lk-marked.lk-best", cell.text) if cell.best else cell.text
    return [text, cell.aside and views.muted(cell.aside)]
