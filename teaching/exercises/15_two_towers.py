"""The exercises of chapter 15."""

import numpy as np
import pandas as pd

from helpers.course import Exercise

EXERCISES = []


def chances_of(scores):
    powers = np.exp(scores - scores.max())
    return powers / powers.sum()


def overflowing(p, Q, i):
    with np.errstate(all="ignore"):
        powers = np.exp(Q @ p)
        return powers / powers.sum() @ Q - Q[i]


def softmax_gradient(p, Q, i):
    scores = Q @ p
    powers = np.exp(scores - scores.max())
    return powers / powers.sum() @ Q - Q[i]  # the movie that it expected, less the one chosen


def softmax_gradient_inputs(rng):
    Q = rng.integers(-4, 5, (rng.integers(2, 6), rng.integers(2, 4))) / 2
    p = rng.integers(-3, 4, Q.shape[1]) / 2
    return p * (1000 if rng.random() < 0.2 else 1), Q, rng.integers(len(Q))


EXERCISES += [
    Exercise(
        "15.1",
        softmax_gradient,
        softmax_gradient_inputs,
        mistakes={
            "That is the direction of the step. The gradient of the loss has the other sign.": (
                lambda p, Q, i: Q[i] - chances_of(Q @ p) @ Q
            ),
            "The rivals' scores depend on p too. Each row of Q adds a term.": (
                lambda p, Q, i: (chances_of(Q @ p)[i] - 1) * Q[i]
            ),
            "The movies do not count alike. Weigh each row of Q by its chance.": (
                lambda p, Q, i: Q.mean(axis=0) - Q[i]
            ),
            "np.exp fails on huge scores. Subtract the largest score from them all first.": (
                overflowing
            ),
        },
        hints=[
            "Write the loss as log(sum of exp(p · q_j)) less p · q_i, and take each part in turn.",
            "The first part's gradient is the mean of the rows of Q, weighted by their chances.",
        ],
    )
]


def diagonal_losses(logits, left_out):
    return np.log(np.sum(np.exp(logits) * ~left_out, axis=1)) - np.diag(logits)


def accidents(movies):
    return (movies[:, None] == movies) & ~np.eye(len(movies), dtype=bool)


def loss_with(logits, movies):
    return diagonal_losses(logits, accidents(movies)).mean()


def one_softmax(scores, movies, shares):
    logits = np.where(accidents(movies), -np.inf, scores - np.log(shares[movies]))
    return -np.log(np.diag(chances_of(logits))).mean()


def in_batch_loss(scores, movies, shares):
    logits = scores - np.log(shares[movies])  # one correction for each column
    accidental = (movies[:, None] == movies) & ~np.eye(len(movies), dtype=bool)
    totals = np.where(accidental, 0, np.exp(logits)).sum(axis=1)
    return np.mean(np.log(totals) - np.diag(logits))


def in_batch_loss_inputs(rng):
    n_movies, n_users = rng.integers(2, 6), rng.integers(1, 6)
    shares = (1 + rng.multinomial(20 - n_movies, rng.dirichlet(np.ones(n_movies)))) / 20
    movies = rng.integers(n_movies, size=n_users)
    return (rng.integers(-4, 5, (n_users, n_movies)) / 2)[:, movies], movies, shares


def without_the_diagonal(scores, movies, shares):
    logits = np.where(movies[:, None] == movies, -np.inf, scores - np.log(shares[movies]))
    return -np.log(np.diag([chances_of(row) for row in logits])).mean()


def with_copies_at_zero(scores, movies, shares):
    logits = np.where(accidents(movies), 0, scores - np.log(shares[movies]))
    return diagonal_losses(logits, np.False_).mean()


EXERCISES += [
    Exercise(
        "15.2",
        in_batch_loss,
        in_batch_loss_inputs,
        mistakes={
            "The correction is missing, or runs down the rows, where it cancels. Each column "
            "needs its own.": lambda scores, movies, shares: loss_with(scores, movies),
            "Subtract the logarithm of the share. Adding it doubles the bias.": (
                lambda scores, movies, shares: loss_with(scores + np.log(shares[movies]), movies)
            ),
            "Subtract the logarithm of the share, and not the share itself.": (
                lambda scores, movies, shares: loss_with(scores - shares[movies], movies)
            ),
            "Another copy of a user's own movie is still among their rivals.": (
                lambda scores, movies, shares: loss_with(
                    scores - np.log(shares[movies]), np.arange(len(movies))
                )
            ),
            "Your chances add up to 1 over the whole table. Take a softmax of each row.": (
                one_softmax
            ),
            "That is the sum over the users. Return the mean.": (
                lambda scores, movies, shares: len(movies) * in_batch_loss(scores, movies, shares)
            ),
            "You left out the user's own column with its copies. Keep the diagonal.": (
                without_the_diagonal
            ),
            "A logit of 0 is still a rival, since exp(0) is 1. Leave it out with -np.inf.": (
                with_copies_at_zero
            ),
        },
        hints=[
            "shares[movies] has a share for each column. Each user's target is on the diagonal.",
            "movies[:, None] == movies marks the copies. Keep the diagonal, and drop the others.",
        ],
    )
]


def investigation():
    dial = {beta: top_ten(fit(-beta * shares.log())) for beta in (0, 0.5, 0.75, 1, 1.5)}
    found = {beta: ranking_scores(each, validation, liked=4).ndcg for beta, each in dial.items()}
    for beta in (0, 0.5, 0.75, 1.5):
        print(f"{beta:4} less 1:", mean_interval(found[beta] - found[1]))
    variety = {beta: each.item.nunique() for beta, each in dial.items()}
    pd.DataFrame({"nDCG": pd.DataFrame(found).mean(), "movies": variety}).rename_axis("beta")


EXERCISES += [
    Exercise(
        "15.3",
        investigation,
        hints=[
            "`top_ten(fit(-beta * shares.log()))` gives the lists for one beta.",
            "In training, the softmax in effect sees exp(score) times share ** (1 - beta).",
        ],
        marking=[
            "nDCG and variety are measured on the validation set, with paired intervals",
            "Finds that the score estimates log P(i | u) less (1 − β) log π",
            "The choice weighs variety against nDCG, and says what an offline test cannot tell",
        ],
        note="""
        The score estimates log P(i | u) − (1 − β) log π: below 1 it discounts popularity, and above
        1 it counts it extra. The nDCG peaks at 0.19 for β = 1, and falls on both sides, while the
        number of movies shown falls all the way, from over 800 to under 300. β = 0.75 shows a
        quarter more movies than β = 1 and about ties with it. β = 0.5 shows half as many again, for
        a little over 0.02 of nDCG, which may suit a shelf of hidden gems. Hidden ratings cannot
        reward a gem that the user never found, so only an experiment can settle it.
        """,
    )
]
