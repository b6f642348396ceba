from digitpad_app.window.frame.pages import DRAW, FOLDER, PAGES
from support.endurance import User


def test_random_use_raises_nothing_and_leaves_no_stale_answer(qapp, tmp_path):
    user = User(tmp_path, 1, ("learned", "hamming"), (DRAW, PAGES[1], FOLDER))
    user.run(150)
    user.reopen()
    user.run(50)
    user.check()
    user.close()
    assert user.done["check"] >= 5
