from digitpad.lab.tutorial import SETUPS, InEvaluate, InPlayground
from digitpad_app.window.frame.pages import DRAW, EVALUATE, MAP, PLAYGROUND
from digitpad_app.window.frame.tutorial import Tutorial
from digitpad_app.window.lab import evaluate_tab
from support.window import settle, write


def test_each_button_sets_up_the_experiment_whose_claims_are_tested(window, monkeypatch):
    asked, run = [], evaluate_tab.run_experiment

    def run_a_small_one(name, data, options, train, progress):
        asked.append((name, data.name, options, train is not None))
        return run("confusion", "iris")

    monkeypatch.setattr(evaluate_tab, "run_experiment", run_a_small_one)
    window.menus.actions["tutorial"].trigger()
    tutorial = window.findChild(Tutorial)
    for place, step in enumerate(SETUPS.values()):
        tutorial.step.setCurrentIndex(place)
        assert tutorial.text.toPlainText()
        tutorial.set_up_button.click()
        settle(window)
        tab = window.pages.widgets[window.pages.current]
        if isinstance(step, InPlayground):
            assert window.pages.current is PLAYGROUND
            assert (tab.source.data.choice, tab.form.rule()) == (step.points, step.rule)
            assert tab.scene is not None
        elif isinstance(step, InEvaluate):
            assert window.pages.current is EVALUATE
            name, data, options, against = asked[-1]
            assert (name, data, against) == (step.experiment, step.data, step.against_builtin)
            assert options.settings.metric == step.options.settings.metric
            assert options.metrics == step.options.metrics
            assert step.options.samples in (None, options.samples)
        else:
            assert window.pages.current is MAP
    assert window.pages.widgets[PLAYGROUND].points.axes == ("flavanoids", "proline")


def test_the_answer_is_exported_with_its_neighbours_and_settings(window, tmp_path, monkeypatch):
    def choose(parent, title, name, then):
        then(tmp_path / name)

    monkeypatch.setattr("digitpad_app.window.kit.export.choose_target", choose)
    write(window.pages.widgets[DRAW].pad, "7")
    settle(window)
    window.menus.actions["answer_svg"].trigger()
    settle(window)
    drawn = (tmp_path / "answer.svg").read_text("utf-8")
    assert "Read as 7" in drawn
    assert "k = 5, learned metric" in drawn
