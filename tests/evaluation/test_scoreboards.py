import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from helpers import (
    EASE,
    Baseline,
    ItemKNN,
    Popularity,
    cross_validate,
    mae,
    mean_interval,
    paired_interval,
    ranking_scores,
    rmse,
    scoreboard,
    split_per_user,
    sweep,
)
from helpers.evaluation.scoreboards import model_label
from tests.samples import stars

TRAIN, TEST = split_per_user(stars(), n=5)


def test_a_mean_interval_matches_normal_theory():
    values = np.random.default_rng(0).normal(size=900)
    reach = 1.96 * values.std() / 30
    assert_allclose(mean_interval(values), values.mean() + np.array([0, -reach, reach]), atol=0.006)


def test_users_are_redrawn_whole_and_models_are_paired():
    guess = TEST.rating + np.random.default_rng(0).normal(size=len(TEST))
    assert paired_interval(TEST, guess, guess) == (0, 0, 0)
    once = paired_interval(TEST, guess, 3)
    assert once.difference == pytest.approx(rmse(TEST.rating, guess) - rmse(TEST.rating, 3))
    assert once.low < once.difference < once.high
    # Copies of a user's rows are no new evidence, so they must not narrow the interval.
    assert_allclose(paired_interval(pd.concat([TEST] * 9), np.tile(guess, 9), 3), once)
    with pytest.raises(ValueError, match="two users"):
        paired_interval(TEST[:1], [3], [4])


def test_the_scoreboard_is_the_metrics_and_the_interval():
    board = scoreboard([Baseline(), model := ItemKNN(n_neighbors=5)], TRAIN, TEST)
    assert board.index.tolist() == ["Baseline", "ItemKNN(n_neighbors=5)"]
    mine, rival = model.predict(TEST), Baseline().fit(TRAIN).predict(TEST)
    expected = [
        rmse(TEST.rating, mine),
        mae(TEST.rating, mine),
        *paired_interval(TEST, mine, rival),
    ]
    assert_allclose(board.iloc[1], expected)
    with pytest.raises(TypeError, match="liked="):
        scoreboard({"popular": Popularity()}, TRAIN, TEST)


def test_with_liked_it_judges_lists_against_popularity():
    board = scoreboard([Popularity(), model := EASE()], TRAIN, TEST, liked=4)
    users = TEST.user[TEST.rating >= 4]
    mine, popular = (m.recommend(users) for m in (model, Popularity().fit(TRAIN)))
    ours, theirs = (ranking_scores(lists, TEST, liked=4).ndcg for lists in (mine, popular))
    assert list(board) == ["ndcg", "vs_popularity", "low", "high", "coverage"]
    expected = [ours.mean(), *mean_interval(ours - theirs), mine.item.nunique() / 50]
    assert_allclose(board.loc["EASE"], expected)


def test_in_a_log_every_hidden_pair_is_relevant():
    logs = [part.drop(columns="rating") for part in (TRAIN, TEST)]
    assert scoreboard([Popularity()], *logs).equals(
        scoreboard([Popularity()], TRAIN, TEST, liked=1)
    )


def test_a_plain_class_is_judged_and_never_shown_the_answers():
    class Constant:
        def __init__(self, value=3):
            self.value = value

        def fit(self, ratings):
            pass

        def predict(self, pairs):
            assert "rating" not in pairs
            return np.full(len(pairs), self.value)

    board = scoreboard([Constant(4)], TRAIN, TEST)
    assert board.rmse.to_dict() == {"Constant(value=4)": rmse(TEST.rating, 4)}


def test_test_rows_that_are_also_in_training_are_counted_and_refused():
    leaky = pd.concat([TRAIN, TEST[:7].astype({"user": str})])
    with pytest.raises(ValueError, match="7 of the 400 test rows"):
        scoreboard([Baseline()], leaky, TEST)
    with pytest.raises(ValueError, match="7 of the 400 test rows"):
        sweep(Baseline(), leaky, TEST, item_damping=[1])


@pytest.mark.parametrize("liked", [None, 4])
def test_cross_validation_is_the_mean_of_the_scoreboards(liked):
    folds = [split_per_user(stars(), n=5, seed=seed) for seed in range(3)]
    table = cross_validate(iter([Baseline(), ItemKNN()]), iter(folds), liked=liked)
    boards = [scoreboard([Baseline(), ItemKNN()], *fold, liked=liked) for fold in folds]
    assert table.index.tolist() == ["Baseline", "ItemKNN"]
    assert_allclose(table, np.mean(boards, axis=0))
    with pytest.raises(ValueError, match="no folds"):
        cross_validate([Baseline()], [])


def test_lists_that_were_cut_short_are_refused_and_those_that_ran_out_are_not():
    model = Popularity().fit(TRAIN)
    with pytest.raises(ValueError, match="cut at 10"):
        ranking_scores(model.recommend(TEST.user), TEST, n=20, liked=4)
    assert ranking_scores(model.recommend(TEST.user, n=99), TEST, n=99, liked=4).recall.min() == 1


def test_a_setting_from_a_sweeps_table_is_labelled_as_a_plain_number():
    assert model_label(EASE(damping=np.float64(0.25))) == "EASE(damping=0.25)"
