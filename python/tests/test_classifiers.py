import pytest
import tournoi
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

BOBAIL = tournoi.game("bobail")


@pytest.fixture(scope="module")
def data():
    games = tournoi.generate(BOBAIL, set={"match.games": 200})
    return games[BOBAIL.feature_names], games["label"]


def play(model, game=BOBAIL):
    return tournoi.run(game, {"mine": model}, set={"match.games": 20}).standings().iloc[0]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda rows, labels: (rows, labels + 1), "labels are 1, 2"),
        (lambda rows, labels: (rows, labels.map({0: "bad", 1: "good"})), "labels are bad, good"),
        (lambda rows, labels: (rows, labels * 0), "labels are 0,"),
        (lambda rows, labels: (rows.assign(extra=1), labels), "'extra'"),
        (lambda rows, labels: (rows.values[:, :3], labels), "takes 3 features"),
    ],
)
def test_a_classifier_that_does_not_fit_the_game_is_refused_by_cause(data, spoil, cause):
    with pytest.raises(tournoi.InputError, match=cause):
        play(DecisionTreeClassifier(max_depth=3).fit(*spoil(*data)))


def test_another_games_model_is_refused(data):
    rows, labels = data
    for table in (rows, rows.values):
        with pytest.raises(tournoi.InputError, match="three-pebbles"):
            play(DecisionTreeClassifier(max_depth=3).fit(table, labels), "three-pebbles")


def test_a_pipeline_may_begin_with_passthrough(data):
    rows, labels = data
    nested = Pipeline([("nothing", "passthrough")])
    steps = [
        ("scale", "passthrough"),
        ("nested", nested),
        ("tree", DecisionTreeClassifier(max_depth=6)),
    ]
    for table in (rows, rows.values, rows[rows.columns[::-1]]):
        best = play(Pipeline(steps).fit(table, labels == 1))
        assert best["agent"] == "mine" and best["score"] > 0.8


def test_a_classifier_may_name_the_extra_features():
    game = tournoi.game("three-pebbles", players=4)
    data = tournoi.generate("extra-features", set={"game.players": 4}, extra_features=True)
    rows = data[data["decision"] == "guess"]
    columns = rows[game.feature_names + game.extra_feature_names]
    model = DecisionTreeClassifier(max_depth=8)
    model.fit(columns, rows["label"])
    config = {"seed": 1, "game": game, "match": {"games": 1200, "fill": "table"}}
    agents = {"pupil": tournoi.Classifier(guess=model), "table": "tree"}
    assert tournoi.run(config, agents).standings().set_index("agent")["score"]["pupil"] > 0.31
