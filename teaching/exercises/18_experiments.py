"""The exercises of chapter 18."""

import numpy as np
import pandas as pd

from helpers.course import Exercise

EXERCISES = []


def gap_and_error(a, b, *, ddof=1, combine=np.hypot):
    errors = [np.std(arm, ddof=ddof) / np.sqrt(len(arm)) for arm in (a, b)]
    return np.mean(b) - np.mean(a), combine(*errors)


def by_person(visits, how="mean"):
    rates = visits.groupby(["arm", "user"]).played.agg(how)
    return rates["A"], rates["B"]


def compare_arms(visits):
    rates = visits.groupby(["arm", "user"]).played.mean()
    a, b = rates["A"], rates["B"]
    return b.mean() - a.mean(), np.sqrt(a.var() / len(a) + b.var() / len(b))


def compare_arms_inputs(rng):
    arms = np.repeat(["A", "B"], rng.integers(2, 4, 2))
    users = rng.permutation(np.repeat(np.arange(len(arms)), rng.integers(1, 4, len(arms))))
    played = rng.integers(0, 2, len(users))
    return (pd.DataFrame({"user": users + 1, "arm": arms[users], "played": played}),)


EXERCISES += [
    Exercise(
        "18.1",
        compare_arms,
        compare_arms_inputs,
        mistakes={
            "You counted each visit as a person. First take each user's own play rate.": (
                lambda v: gap_and_error(v.played[v.arm == "A"], v.played[v.arm == "B"])
            ),
            "Those are numbers of plays. Divide each by that person's number of visits.": (
                lambda v: gap_and_error(*by_person(v, "sum"))
            ),
            "That is the variance of the gain. The standard error is its square root.": (
                lambda v: gap_and_error(*by_person(v), combine=lambda a, b: a**2 + b**2)
            ),
            "You added two standard errors. Add their squares, then take the root.": (
                lambda v: gap_and_error(*by_person(v), combine=np.add)
            ),
            "These variances divide by n. Pass ddof=1 to divide by n - 1.": (
                lambda v: gap_and_error(*by_person(v), ddof=0)
            ),
            "The sign is reversed. The gain is B less A.": (
                lambda v: gap_and_error(*by_person(v)[::-1])
            ),
        },
        hints=[
            "Reduce the table to one play rate for each user, and keep track of their arm.",
            "visits.groupby(['arm', 'user']).played.mean() gives the rates. Then use the formula.",
        ],
    )
]


def upper_bounds(plays, shows):
    return plays / shows + np.sqrt(2 * np.log(shows.sum()) / shows)


def upper_bounds_inputs(rng):
    shows = rng.choice([1, 2, 5, 10, 20, 100], rng.integers(2, 5))
    return rng.integers(0, shows + 1), shows


EXERCISES += [
    Exercise(
        "18.2",
        upper_bounds,
        upper_bounds_inputs,
        mistakes={
            "Those are the plain rates. Add the bonus for doubt.": (
                lambda plays, shows: plays / shows
            ),
            "Use the plain play rate, with no imaginary plays. The bonus does their job.": (
                lambda plays, shows: (plays + 1) / (shows + 2) + upper_bounds(0, shows)
            ),
            "That is the movie to show. Return every movie's score.": (
                lambda plays, shows: np.argmax(upper_bounds(plays, shows))
            ),
            "The bonus is missing its square root.": (
                lambda plays, shows: (plays + 2 * np.log(shows.sum())) / shows
            ),
            "N is the total number of shows, not the number of movies.": (
                lambda plays, shows: plays / shows + np.sqrt(2 * np.log(len(shows)) / shows)
            ),
            "The logarithm is of the total, N, so that a neglected movie's bonus grows.": (
                lambda plays, shows: plays / shows + np.sqrt(2 * np.log(shows) / shows)
            ),
        },
        hints=[
            "N is one number for all the movies, and n_i is an array. No loop is needed.",
            "The bonus is np.sqrt(2 * np.log(shows.sum()) / shows).",
        ],
        note="""
        Given the history, the choice is certain, so every propensity is 1 or 0. IPS cannot judge
        a policy that would have chosen otherwise.
        """,
    )
]


def steadier_estimate(played, old, new, cap):
    weights = np.minimum(new / old, cap)
    return weights @ played / weights.sum()


def steadier_estimate_inputs(rng):
    n = rng.integers(1, 7)
    new = rng.permutation([rng.choice([0.1, 0.5, 1]), *rng.choice([0, 0.1, 0.5, 1], n - 1)])
    old = rng.choice([0.01, 0.05, 0.1, 0.25, 0.5], n)
    return rng.integers(0, 2, n), old, new, int(rng.choice([2, 5, 10, 100]))


EXERCISES += [
    Exercise(
        "18.3",
        steadier_estimate,
        steadier_estimate_inputs,
        mistakes={
            "No weight may be larger than cap.": (
                lambda played, old, new, cap: np.average(played, weights=new / old)
            ),
            "You divided by the number of visits. Divide by the sum of the weights.": (
                lambda played, old, new, cap: np.mean(played * np.minimum(new / old, cap))
            ),
            "You divided by the weights as they were. Use the capped ones in both places.": (
                lambda played, old, new, cap: np.minimum(new / old, cap) @ played / sum(new / old)
            ),
            "That is plain IPS. Clip the weights, and divide by their sum.": (
                lambda played, old, new, cap: np.mean(played * new / old)
            ),
            "You raised the small weights to cap. Cut the large ones down, with np.minimum.": (
                lambda played, old, new, cap: np.average(played, weights=np.maximum(new / old, cap))
            ),
            "The propensities are missing. A weight is new / old.": (
                lambda played, old, new, cap: np.average(played, weights=new)
            ),
        },
        hints=[
            "np.minimum caps every entry of an array.",
            "Once the weights are capped, this is a weighted average of played.",
        ],
        note="""
        This is clipped SNIPS. With a tiny cap, all the rows that B might have shown have the same
        weight, and the others have none. That is the naive estimate. With no cap it is plain
        SNIPS, so the cap trades the naive estimate's bias against that one's spread.
        """,
    )
]


def investigation():
    def looks_at(policy_b, seed):
        rng = np.random.default_rng(seed)
        a, b = (run_arm(policy, (2000, n), rng) for policy in (most_played, policy_b))
        return np.abs([z_score(a[:, :m], b[:, :m]) for m in looks]).T

    bar = np.quantile(looks_at(most_played, 101).max(axis=1), 0.95)
    rows = {}
    for name, policy, seed in [("equal arms", most_played, 102), ("two points", two_better, 103)]:
        scores = looks_at(policy, seed)
        crossed = scores > bar
        stopped = np.where(crossed.any(axis=1), looks[crossed.argmax(axis=1)], n)
        rows[name] = {
            "significant, one look": np.mean(scores[:, -1] > 1.96),
            "significant, 20 looks": crossed.any(axis=1).mean(),
            "people used per arm": stopped.mean(),
        }
    print(f"the bar: {bar:.2f}")
    pd.DataFrame(rows).round(2)


EXERCISES += [
    Exercise(
        "18.4",
        investigation,
        hints=[
            "Take each A/A test's largest |z| over the looks. What do only 5% of those exceed?",
            "Check the bar with a new seed. Then put `two_better` in the second arm.",
        ],
        marking=[
            "Sets the bar on A/A tests, and checks it on fresh ones",
            "Measures the power, beside that of a single look",
            "Weighs the lost power against the people saved by stopping early",
        ],
        note="""
        The bar is about 2.75, and on fresh A/A tests it gives 4% false alarms. The power falls
        from 78% to 61%. In return, when the gain is real, a test uses about 333 people in each
        arm on average, and not 463. With equal arms it saves almost nobody. To have 80% power as
        well, we would have to plan for a larger test. A bar that starts high and falls towards
        the last look would lose less power.
        """,
    )
]


def visits_as_people():
    def false_alarms(a, b):
        p_a = a.mean(axis=1)
        p_b = b.mean(axis=1)
        se = np.sqrt((p_a * (1 - p_a) + p_b * (1 - p_b)) / (30 * n))
        return np.mean(np.abs(p_b - p_a) > 1.96 * se)

    alike = np.random.default_rng(SEED).binomial(30, true_rate(most_played), (2, 2000, n)) / 30
    print(f"our people: {false_alarms(same_a, same_b):.1%}")
    print(f"people who are all alike: {false_alarms(*alike):.1%}")


EXERCISES += [
    Exercise(
        "18.5",
        visits_as_people,
        hints=[
            "Each row of `same_a` is one test. Its mean is p, from 30 * n visits.",
            "For people who are all alike, draw `rng.binomial(30, p, (2000, n)) / 30`.",
        ],
        marking=[
            "Counts false alarms with a standard error from 30 * n visits",
            "Explains that one person's visits are not independent",
            "Says, or shows, that the fault goes if everybody is alike",
        ],
        note="""
        False alarms rise from 5% to 17%. The formula needs independent numbers, and one person's
        visits are not: a keen viewer brings all 30 into the same arm. If everybody had the same
        chance they would be, and the rate is back at about 5%. It is why chapter 2's bootstrap
        redraws users, and not ratings.
        """,
    )
]


def one_more_contender():
    def epsilon_greedy(plays, refusals, rng, epsilon):
        n_services, n_movies = plays.shape
        exploring = rng.random(n_services) < epsilon
        at_random = rng.integers(n_movies, size=n_services)
        return np.where(exploring, at_random, greedy(plays, refusals, rng))

    def practice_regret(epsilon):
        return summary(bandit(epsilon_greedy, epsilon, practice, SEED + 10))["regret"]

    epsilon = min([0.01, 0.03, 0.1, 0.3], key=practice_regret)
    lost = bandit(epsilon_greedy, epsilon, services, SEED + 6)
    print(f"epsilon {epsilon}: regret {summary(lost)['regret']:.0f}")
    print("less Thompson's:", mean_interval((lost - thompson_losses).sum(axis=0)))
    for name, each in {"epsilon-greedy": lost, "Thompson": thompson_losses}.items():
        print(f"{name} loses {each[-1000:].sum(axis=0).mean():.0f} in the last 1,000 visits")


EXERCISES += [
    Exercise(
        "18.6",
        one_more_contender,
        hints=[
            "A policy takes `plays, refusals, rng, setting`, and returns a movie for each service.",
            "`np.where(rng.random(len(plays)) < epsilon, at_random, greedy(plays, refusals, rng))`",
        ],
        marking=[
            "Chooses ε on the practice services alone",
            "The difference in regret carries an interval over services",
            "Explains why a fixed ε goes on losing plays",
        ],
        note="""
        Practice chooses 0.03, with a regret of 176: far better than untuned greedy, and about 20
        behind plain Thompson sampling, though the interval just reaches zero. In the last 1,000
        visits it loses 13 plays, against 5. It goes on showing movies that are clearly poor, and
        a stuck service escapes only slowly. Thompson sampling explores less as its doubts
        shrink, so it is the one to leave running.
        """,
    )
]
