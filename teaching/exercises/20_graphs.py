"""The exercises of chapter 20."""

from operator import itemgetter

import numpy as np

from helpers.course import Exercise

EXERCISES = []


def connected_edges(rng):
    """Weights, with an edge at every node."""
    while True:
        A = rng.choice([0, 0, 0.5, 1, 1], rng.integers(2, 5, 2))
        if A.any(axis=0).all() and A.any(axis=1).all():
            return A


def homing_walk(A, u, restart, rounds):
    out = A / A.sum(axis=1, keepdims=True)
    back = (A / A.sum(axis=0)).T
    home = np.eye(len(A))[u]
    at_users = home
    for _ in range(rounds):
        at_users = (1 - restart) * at_users @ out @ back + restart * home
    return at_users @ out


def homing_walk_inputs(rng):
    A = connected_edges(rng)
    return A, int(rng.integers(len(A))), rng.choice([0.2, 0.3, 0.8]), int(rng.integers(4))


def restarts_once(A, u, restart, rounds):
    return (1 - restart) * homing_walk(A, u, 0, rounds) + restart * homing_walk(A, u, 0, 0)


def restarts_on_top(A, u, restart, rounds):
    walks = [homing_walk(A, u, 0, length) for length in range(rounds + 1)]
    return walks[-1] + restart * sum(walks[:-1])


EXERCISES += [
    Exercise(
        "20.1",
        homing_walk,
        homing_walk_inputs,
        mistakes={
            "Your walker never goes home. Mix in the start after each round.": (
                lambda A, u, restart, rounds: homing_walk(A, u, 0, rounds)
            ),
            "`restart` is the chance of jumping home, and not of walking on.": (
                lambda A, u, restart, rounds: homing_walk(A, u, 1 - restart, rounds)
            ),
            "Your walker may go home only at the end. It may after every round.": restarts_once,
            "You ignore the weights. The walker picks an edge in proportion to its weight.": (
                lambda A, u, restart, rounds: homing_walk(A > 0, u, restart, rounds)
            ),
            "Your chances add up to more than 1. Only 1 - restart of the walkers walk on.": (
                restarts_on_top
            ),
            "You walk one round too many. With no rounds, there is only the last step.": (
                lambda A, u, restart, rounds: homing_walk(A, u, restart, rounds + 1)
            ),
        },
        hints=[
            "Build `out` and `back` as in `walk`, and keep a vector of chances over the users.",
            "A round is `at @ out @ back`. Keep 1 - restart of that, and add restart at `u`.",
        ],
    )
]


def layered_scores(A, P, Q, layers):
    N = A / np.sqrt(np.outer(A.sum(axis=1), A.sum(axis=0)))
    users = [P]
    movies = [Q]
    for layer in range(layers):
        users.append(N @ movies[layer])
        movies.append(N.T @ users[layer])
    return sum(users) @ sum(movies).T


def layered_scores_inputs(rng):
    A = connected_edges(rng)
    k = rng.integers(1, 4)
    P = rng.integers(-2, 3, (A.shape[0], k)) / 2
    Q = rng.integers(-2, 3, (A.shape[1], k)) / 2
    return A, P, Q, int(rng.integers(4))


def layered(A, P, Q, layers, *, power=0.5, ahead=0, combine=sum):
    N = A / np.outer(A.sum(axis=1), A.sum(axis=0)) ** power
    users = [P]
    movies = [Q]
    for layer in range(layers):
        users.append(N @ movies[layer])
        movies.append(N.T @ users[layer + ahead])
    return combine(users) @ combine(movies).T


def stage_by_stage(A, P, Q, layers):
    return sum(layered(A, P, Q, depth, combine=itemgetter(-1)) for depth in range(layers + 1))


EXERCISES += [
    Exercise(
        "20.2",
        layered_scores,
        layered_scores_inputs,
        mistakes={
            "You kept only the last layer. Add up all the stages, from the starting vectors on.": (
                lambda *given: layered(*given, combine=lambda stages: stages[-1])
            ),
            "You took the mean of the stages, as the paper does. Our formula takes their sum.": (
                lambda *given: layered(*given, combine=lambda stages: np.mean(stages, axis=0))
            ),
            "Your movies read the users' new vectors. Both sides must read the layer before.": (
                lambda *given: layered(*given, ahead=1)
            ),
            "Divide each edge by the square root of the two degrees' product.": (
                lambda *given: layered(*given, power=1)
            ),
            "You used A itself. Normalise it by the degrees first.": (
                lambda *given: layered(*given, power=0)
            ),
            "The starting vectors are missing from your sums. They are the first stage.": (
                lambda *given: layered(
                    *given, combine=lambda stages: np.sum(stages, axis=0) - stages[0]
                )
            ),
            "You added up each stage's scores. Add up the vectors, and then multiply once.": (
                stage_by_stage
            ),
        },
        hints=[
            "Compute N once. The users' next vectors are N @ Q, and the movies' are N.T @ P.",
            "Keep a list of stages for each side, and multiply the two sums at the end.",
        ],
    )
]


def investigation():
    thin = edges(inner.sample(frac=0.25, random_state=SEED))
    best = {}
    for layers in [0, 3]:
        fits = [lightgcn(thin, layers, penalty) for penalty in progress([2.5, 5, 10], "Tuning")]
        best[layers] = max((ndcgs(scores, A, validation) for scores in fits), key=np.mean)
    popular = ndcgs(thin.sum(axis=0), A, validation)
    print("three layers minus none:", mean_interval(best[3] - best[0]))
    for layers, found in best.items():
        print(f"{layers} layers minus the popular list:", mean_interval(found - popular))
    print(f"with all of inner, three layers minus none: {by_layers[3] - by_layers[0]:+.3f}")


EXERCISES += [
    Exercise(
        "20.3",
        investigation,
        hints=[
            "`edges(inner.sample(frac=0.25, random_state=SEED))` is the thin graph.",
            "Train on the thin graph, but give `ndcgs` the full `A`, whose edges it leaves out.",
        ],
        marking=[
            "Each depth gets its own penalty, from the same number of trials",
            "No list offers a movie that its user rated anywhere in `inner`",
            "Paired intervals, against no layers and against the popular list",
        ],
        note="""
        On the thin graph, three layers gain about 0.02 over none, with an interval above zero. That
        is more than they gained with all of `inner`, and both models beat the popular list. The
        penalty decides the contest: at the smallest, the model with no layers wins easily, and at
        the largest it collapses. With one penalty for both, you could have shown either result.
        Each winner is at an end of this short range, so a careful study would widen it, and would
        then confirm the gain on the test set.
        """,
    )
]
