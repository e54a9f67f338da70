"""Records the links that a release's page gives, and what each shows. It needs the extra `test`:

python -I tests/release/links.py tests/release/0.3.0
"""

import json
import sys
from pathlib import Path

GAMES = [
    "#start=quarto&moves=:7+b2:c+(+a1:3+*+)+c3:0&players=person,3&analysis=on",
    "#start=quarto+squares+torus+attributes=height,fill&moves=:5+*+a3:8+c4:b&players=person,person",
    "#start=012./..../..../....+3+calls&moves=d1!+(+d1:c+!+*+)&players=2,5",
    "#start=four&moves=R:a1,b1+G:a0+(+Y:z1+*+)&players=person,person",
    "#start=four-beginner&moves=B:a1,b1,a2+R:y2,z2+Y:z3,a3,z4+G:d3&players=person,4",
    "#start=RR./Rg./.gB+c3+size=5&players=person,person",
    "#start=quarto&moves=:7+b2:c&players=person,person&first=Zo%C3%AB&second=B&ended=2,resign,first",
    "#start=quarto&moves=:6+c4:8+a1:9+c3:0+b1:a+d3:2+b3:7&players=person,person&threats=on",
    "#start=..4./..../3b../.c85+2&moves=b1:7&players=person,person&review=1&why=1",
    "#start=..4./..../3b../.c85+2&moves=b1:7&players=person,person&review=1&learn=on",
    "#start=5c.3/e2.f/da0b/9.7.+1&players=5,person&puzzle=1",
    "#start=quarto&players=person,person&setup=012./..../..../....+3&options=squares",
]


def shown(page):
    """The position on show, the players, the analysis switch, and the link that Save gives."""
    page.get_by_role("button", name="Save", exact=True).click()
    position, _, link = (box.input_value() for box in page.locator("dialog textarea").all())
    page.keyboard.press("Escape")
    switches = page.get_by_role("switch", name="Analysis").all()  # a lesson hides it
    return {
        "link": "#" + link.partition("#")[2],
        "position": position,
        "players": [seat.input_value() for seat in page.locator(".players select").all()],
        "analysis": any(switch.is_checked() for switch in switches),
    }


def record(folder):
    sys.path.append(str(Path(__file__).parents[2]))
    from tests.browsing import browsing
    from tests.serving import serving

    links = []
    with serving() as server, browsing() as browser:
        for game in GAMES:
            page = browser.new_page()
            page.goto(server.address() + game)
            page.get_by_role("grid").wait_for()
            links.append(shown(page))
            page.close()
    (folder / "links.json").write_text(json.dumps(links, indent=1) + "\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
