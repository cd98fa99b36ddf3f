import json
import os
import subprocess
import sys
import zlib
from base64 import b64decode
from types import SimpleNamespace

import ipywidgets
import pytest
from picture_reading import soup, words

import learnkit as lk
from learnkit import views
from learnkit.core.messages import warn
from learnkit.views.kit import player
from learnkit.widgets import Lab, Viewer

TRACE = lk.trace(lk.CN4(), *lk.load("weather-nominal"))
BOARD = views.storyboard(TRACE)


def click(frame, value):
    frame._handle_custom_msg({"click": value}, [])


def test_a_pick_toggles_and_ends_with_its_step():
    stepper = lk.show(TRACE, step=3)
    click(stepper, "candidate:2")
    assert stepper.html == BOARD.frame(3, "candidate:2") != BOARD.frame(3)
    click(stepper, "candidate:2")
    assert stepper.html == BOARD.frame(3)
    click(stepper, "candidate:1")
    stepper.step = 4
    assert (stepper.step, stepper.html) == (4, BOARD.frame(4))


def test_a_step_counts_as_in_the_trace():
    assert lk.show(TRACE, step=-1).step == len(TRACE) - 1
    for step in (len(TRACE), 1.5):
        with pytest.raises(ValueError, match=f"from 0 to {len(TRACE) - 1}"):
            lk.show(TRACE, step=step)


def test_the_still_is_the_poster_or_the_step_asked_for_and_the_same_each_time():
    first, second, asked = (lk.show(TRACE, **o)._repr_mimebundle_() for o in ({}, {}, {"step": 0}))
    assert (first["text/html"], first["text/plain"]) == (second["text/html"], second["text/plain"])
    assert TRACE[BOARD.poster()].kind == "rule"
    assert str(TRACE[BOARD.poster()]) in words(soup(first["text/html"]))
    assert str(TRACE[0]) in words(soup(asked["text/html"]))


def test_a_view_with_marked_elements_gets_a_viewer():
    class Switch:
        pass

    views.view.register(Switch, lambda _, pick="": views.el("b", pick or "off", data_click="on"))
    viewer = lk.show(Switch())
    click(viewer, "on")
    assert isinstance(viewer, Viewer) and words(soup(viewer.html)) == "on"


class Inverse(Lab):
    def __init__(self):
        self.n, self.drawn = ipywidgets.IntSlider(2), 0
        super().__init__([ipywidgets.VBox([self.n])])

    def click(self, value):
        self.n.value = int(value)

    def draw(self):
        self.drawn += 1
        if self.n.value == 10:
            warn("<ten> is large")
        return views.note(1 / self.n.value)


def test_a_lab_draws_once_for_each_change_under_a_busy_sign():
    lab, signs = Inverse(), []
    lab.frame.observe(lambda change: signs.append(change.new), ["busy", "progress"])
    click(lab.frame, "4")
    assert (words(soup(lab.frame.html)), lab.drawn) == ("0.25", 2)
    assert "0.25" in lab._repr_mimebundle_()["text/html"]
    signs.clear()
    lab.button("go", lambda: lab.progress(1, 4, "Fitting"), busy="Starting").click()
    assert signs == ["Starting", "Fitting", 0.25, "", None]


def test_a_lab_shows_errors_and_warnings_above_its_last_good_picture():
    lab = Inverse()
    lab.n.value = 0
    assert "ZeroDivisionError" in lab.frame.message and "0.5" in lab.frame.html
    lab.n.value = 10
    assert words(soup(lab.frame.message)) == "<ten> is large" and "0.1" in lab.frame.html
    lab.n.value = 5
    assert lab.frame.message == ""


def test_a_picture_that_lags_behind_its_controls_says_so():
    lab = Inverse()
    lab.n.value = 0
    assert lab.frame.stale and "out of date" in lab.frame.message
    lab.n.value = 2
    lab.button("fail", lambda: 1 / 0).click()  # the picture still belongs to the controls
    assert not lab.frame.stale and "out of date" not in lab.frame.message


def test_a_clicker_moves_a_labs_first_control():
    lab = Inverse()
    lab.frame._handle_custom_msg({"turn": 1}, [])
    assert (lab.n.value, lab.drawn) == (3, 2)


def test_colab_gets_the_metadata_by_which_it_loads_a_frame(monkeypatch):
    widgets = SimpleNamespace(_installed_url="manager.js")
    colab = SimpleNamespace(enable_custom_widget_manager=lambda: None, _widgets=widgets)
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    for widget in (lk.show(TRACE), Inverse()):
        data, metadata = widget._repr_mimebundle_()
        assert "text/html" in data and "manager.js" in json.dumps(metadata)


@pytest.mark.slow
def test_a_widget_that_was_let_go_comes_back_if_it_was_kept(tmp_path):
    script = """if True:
        from IPython.core.interactiveshell import InteractiveShell
        shell = InteractiveShell.instance()
        def run(source, cell):
            shell.run_cell(source, store_history=True, cell_id=cell).raise_error()
        run("import ipywidgets as w; from learnkit.widgets import Frame; kept = []", "a")
        run("named = Frame(); named", "b")
        for source in ("kept.append(Frame()); kept[0]", "None"):
            run(source, "b")
        run("assert named.comm and not kept[0].comm and kept[0] not in Out.values()", "c")
        run("kept[0]", "d")
        run("assert kept[0].comm and kept[0].layout.comm", "c")"""
    env = os.environ | {"IPYTHONDIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], env=env, check=True)


class Asked(views.Storyboard):
    def draw(self, at, pick):
        return views.note(f"secret {at}")

    def asks(self):
        return [2, 5]

    def question(self, at):
        return views.StepQuestion(
            prompt=f"<Why> {at}?", picture="evidence", choices=["a", "b"], right=1, reply="secret"
        )


def test_the_still_of_a_question_gives_nothing_away():
    still = views.still(Asked(TRACE).cover(2, ask=True))
    assert "<Why> 5?" in words(soup(still)) and "evidence" in still
    assert "secret" not in still and "right" not in words(soup(still)).lower()


def test_asking_needs_a_decision():
    with pytest.raises(ValueError, match="no decision to ask about"):
        views.Storyboard(TRACE).opening(None, ask=True)


def test_an_embedded_player_keeps_to_its_size_and_holds_its_questions():
    whole = player.embed(Asked(TRACE), ask=True)
    assert json.loads(soup(whole).div["data-settings"])["asks"] == [2, 5]
    limit = len(player.embed(BOARD, max_frames=12).encode())
    assert len(player.embed(BOARD, limit).encode()) <= limit


def test_save_html_takes_a_step_or_a_picture_and_refuses_other_suffixes(tmp_path, monkeypatch):
    monkeypatch.setattr(player, "MAX_FRAMES", 2)
    file = lk.save_html(TRACE, tmp_path / "a.HTM", step=3)
    main = soup(file.read_text("utf-8")).main
    assert json.loads(main["data-settings"])["step"] == 3 and (3, "") in unpack(file)[0]
    assert str(TRACE[3]) in words(main)
    pattern = lk.save_html(lk.labs.pattern(*lk.load("labor")), tmp_path / "b.html")
    assert "standby_pay" in words(soup(pattern.read_text("utf-8")))
    with pytest.raises(ValueError, match=r"must end in \.html or \.htm"):
        lk.save_html(TRACE, tmp_path / "tree.png")
    assert not (tmp_path / "tree.png").exists()


def unpack(path):
    page = soup(path.read_text(encoding="utf-8"))
    reel = zlib.decompress(b64decode(json.loads(page.main["data-settings"])["reel"]))
    parts, frames = [], {}
    for at, pick, fresh, numbers, _ in map(json.loads, reel.splitlines()):
        parts += fresh
        frames[at, pick] = "".join(parts[n] for n in numbers)
    return frames, words(page.header)


def test_the_player_holds_every_frame_and_click_unchanged(tmp_path):
    frames, header = unpack(lk.save_html(TRACE, tmp_path / "a.html"))
    for (at, pick), html in frames.items():
        assert html == (BOARD.asking(at) if pick == player.QUESTION else BOARD.frame(at, pick))
    assert {at for at, pick in frames if pick == player.QUESTION} == set(BOARD.asks())
    for at, step in enumerate(TRACE):
        picks = ["", *(f"candidate:{n}" for n in range(len(getattr(step, "candidates", ()))))]
        assert all((at, pick) in frames for pick in picks)
    assert "To stay small" not in header


def test_a_player_short_of_room_keeps_the_stops_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(player, "MAX_FRAMES", 9)
    frames, header = unpack(lk.save_html(TRACE, tmp_path / "a.html"))
    assert {0, *BOARD.stops(), len(TRACE) - 1} <= {at for at, _ in frames}
    assert f"holds 9 of {len(TRACE)} steps" in header


def test_a_player_keeps_to_its_size(tmp_path, monkeypatch):
    limit = lk.save_html(TRACE, tmp_path / "a.html").stat().st_size - 3000
    monkeypatch.setattr(player, "MAX_BYTES", limit)
    small = lk.save_html(TRACE, tmp_path / "b.html")
    assert small.stat().st_size <= limit
    assert "only some of the clicks" in unpack(small)[1]


@pytest.mark.slow
def test_a_model_saves_as_a_page_without_loading_widgets_or_plots(tmp_path):
    script = """if True:
        import sys, learnkit as lk
        lk.save_html(lk.CN4().fit(*lk.load("weather-nominal")), "rules.html")
        assert not {"ipywidgets", "matplotlib"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert "IF outlook = overcast THEN" in words(soup((tmp_path / "rules.html").read_text("utf-8")))
    with pytest.raises(ValueError, match="no folder"):
        lk.save_html(TRACE, tmp_path / "absent" / "a.html")


def test_a_frame_that_was_sent_ahead_is_drawn_once():
    stepper = lk.show(lk.trace(lk.CN4(), *lk.load("weather-nominal")), step=1)
    drawn, draw = [], stepper.board.draw
    stepper.board.draw = lambda at, pick: drawn.append(at) or draw(at, pick)
    stepper.step = 2
    ahead = stepper.ahead["3"]
    stepper.step = 3
    assert (stepper.html, drawn) == (ahead, [2, 3, 4])
