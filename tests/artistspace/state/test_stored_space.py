"""A space file of each released version must go on answering as it did.

Until a version is released, `WRITE_FIXTURES=1 pytest` on this file makes its fixture again. Never after.
"""

import json
import os
from pathlib import Path

import pytest
from workspaces import PAGES, TERMS, make_workspace

from artistspace import Workspace

HERE = Path(__file__).parent
MODELS = ["default", "paper"]


def answers(space, model):
    found = {
        "similar": space.similar("Miles Davis"),
        "like": space.similar(like=["Chet Baker", "Kraftwerk"], members=True),
        "find": space.find("jazz trumpet", k=1),
        "path": space.path("Chet Baker", "Kraftwerk"),
    }
    if model == "default":
        found["place"] = space.place([{"artist": "New", "text": "Techno, like Kraftwerk."}], k=2)[
            0
        ].neighbours
    return {
        "names": {question: [each.artist for each in rows] for question, rows in found.items()},
        "scores": [each.score for each in found["similar"]],
        "terms": [each.term for each in space.terms("Kraftwerk")],
        "map": [[each.id, each.x, each.y] for each in space.map().places],
        "ids": [artist.id for artist in space.artists()],
    }


@pytest.mark.parametrize("model", MODELS)
def test_version_1_answers_as_it_did(model, tmp_path):
    path = HERE / f"{model}-version-1.space"
    if os.environ.get("WRITE_FIXTURES"):
        ws = make_workspace(tmp_path, PAGES)
        ws.correct("Bob Marley", ban=True)
        ws.export("space", path, model=model, dictionary=TERMS)
        path.with_suffix(".json").write_text(json.dumps(answers(Workspace(path), model), indent=1) + "\n")
    expected, found = json.loads(path.with_suffix(".json").read_text()), answers(Workspace(path), model)
    assert found.pop("scores") == pytest.approx(expected.pop("scores"), rel=1e-5)
    assert found == expected
    assert found["names"]["similar"][0] == "Chet Baker" and "Bob Marley" not in found["names"]["similar"]
    assert Workspace(path).similar("Miles Davis", explain=True)[0].reasons
