"""The exercises of chapter 13."""

import numpy as np
import pandas as pd

from helpers.course import Exercise

EXERCISES = []


def cosines(weights, vectors):
    taste = np.nan_to_num(weights) @ vectors
    lengths = np.linalg.norm(vectors, axis=1) * np.linalg.norm(taste)
    return vectors @ taste / np.maximum(lengths, 1e-12)


def unit_rows(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def deviations(ratings):
    return ratings - np.nanmean(ratings)


def signed_profile(ratings, vectors):
    weights = np.nan_to_num(ratings - np.nanmean(ratings))  # a gap gets no say
    taste = weights @ vectors
    if not taste.any():
        return np.zeros(len(vectors))
    return vectors @ taste / (np.linalg.norm(vectors, axis=1) * np.linalg.norm(taste))


def signed_profile_inputs(rng):
    while True:
        size = rng.integers(3, 7)
        vectors = rng.integers(0, 3, (size, rng.integers(2, 5))) * 1.0
        ratings, alike = rng.integers(1, 6, size) * 1.0, rng.random() < 0.15
        if alike:
            ratings[:] = ratings[0]
        ratings[rng.permutation(size)[: rng.integers(size - 1)]] = np.nan
        taste = np.nan_to_num(deviations(ratings)) @ vectors
        # Otherwise rounding could decide whether the profile is zero.
        if vectors.any(axis=1).all() and (alike or np.linalg.norm(taste) > 0.1):
            return ratings, vectors


EXERCISES += [
    Exercise(
        "13.1",
        signed_profile,
        signed_profile_inputs,
        mistakes={
            "Subtract the user's mean, or a one-star rating still counts in favour.": cosines,
            "Centre on this user's own mean, and not on three stars.": (
                lambda ratings, vectors: cosines(ratings - 3, vectors)
            ),
            "Your gaps count as ratings of zero. Centre first, and then set them to 0.": (
                lambda ratings, vectors: cosines(deviations(np.nan_to_num(ratings)), vectors)
            ),
            "A cosine also divides by the length of each movie's vector.": (
                lambda ratings, vectors: (
                    cosines(deviations(ratings), vectors) * np.linalg.norm(vectors, axis=1)
                )
            ),
            "Build the profile from the rows as they are. Scale them only for the cosine.": (
                lambda ratings, vectors: cosines(deviations(ratings), unit_rows(vectors))
            ),
            "That adds up only the likes. Weigh every rated movie by its deviation.": (
                lambda ratings, vectors: cosines(ratings >= 4, vectors)
            ),
            "That is the chapter's profile, with only the likes. Weigh by the deviations.": (
                lambda ratings, vectors: cosines(ratings >= 4, unit_rows(vectors))
            ),
            "With one gap, `mean` is NaN, and so is every deviation. Use np.nanmean.": (
                lambda ratings, vectors: cosines(ratings - ratings.mean(), vectors)
            ),
            "A gap reached the profile as NaN. Centre with np.nanmean, then set gaps to 0.": (
                lambda ratings, vectors: cosines(deviations(ratings), vectors) + 0 * ratings.sum()
            ),
            "When all the ratings are equal, the profile has no length. Return zeros.": (
                lambda ratings, vectors: (
                    cosines(deviations(ratings), vectors) + (0 if np.nanstd(ratings) else np.nan)
                )
            ),
        },
        hints=[
            "np.nanmean skips the gaps, and np.nan_to_num turns them into zeros.",
            "The profile is `weights @ vectors`. Divide `vectors @ profile` by both lengths.",
        ],
    )
]


def pair_terms(z, V):
    return np.outer(z, z) * (V @ V.T)


def fm_score(z, w0, w, V):
    terms = z[:, None] * V
    # The squared sum holds every pair twice, and every feature with itself once.
    return w0 + w @ z + (np.sum(terms.sum(axis=0) ** 2) - np.sum(terms**2)) / 2


def fm_score_inputs(rng):
    size = rng.integers(1, 6)
    z = rng.choice([0, 0, 1, 1, 0.5, 2, -1], size)
    V = rng.integers(-2, 3, (size, rng.integers(1, 4))) * 1.0
    return z, float(rng.integers(1, 5)), rng.integers(-2, 3, size) / 2, V


EXERCISES += [
    Exercise(
        "13.2",
        fm_score,
        fm_score_inputs,
        mistakes={
            "Each pair counts once. You have both (a, b) and (b, a).": (
                lambda z, w0, w, V: w0 + w @ z + 2 * np.triu(pair_terms(z, V), 1).sum()
            ),
            "A feature does not interact with itself: b starts at a + 1.": (
                lambda z, w0, w, V: w0 + w @ z + np.triu(pair_terms(z, V)).sum()
            ),
            "The squared sum includes each feature with itself. Take that away before halving.": (
                lambda z, w0, w, V: w0 + w @ z + pair_terms(z, V).sum() / 2
            ),
            "Multiply each pair by z[a] * z[b]. The entries are not always 0 or 1.": (
                lambda z, w0, w, V: w0 + w @ z + np.triu(pair_terms(z != 0, V), 1).sum()
            ),
            "That is only the pairs. Add w0, and the weights times z.": (
                lambda z, w0, w, V: np.triu(pair_terms(z, V), 1).sum()
            ),
        },
        hints=[
            "Loop over a, and over b from a + 1, adding `V[a] @ V[b] * z[a] * z[b]`.",
            "Without loops: the pairs are half of |Σ z_a v_a|² less Σ |z_a v_a|².",
        ],
    )
]


def investigation():
    bare = movies.title.str.replace(r"\(\d{4}\)", "", regex=True).str.lower()
    has = bare.str.findall(r"\w\w+").str.join("|").str.get_dummies("|")
    titles = tf_idf(has.loc[:, has.sum() > 1]).add_prefix("word ")

    def judge(features):
        return ndcgs(regression_scores(inner_X, features, penalty)[held], validation)

    found = {"chance": ndcgs(pd.DataFrame(0.0, users, held), validation), "F": judge(F)}
    found["words alone"] = judge(titles.assign(intercept=1))
    found |= {f"F and words times {c}": judge(F.join(c * titles)) for c in (1, 3, 10)}
    print("words alone, less chance:", mean_interval(found["words alone"] - found["chance"]))
    versus = {k: [each.mean(), *mean_interval(each - found["F"])] for k, each in found.items()}
    pd.DataFrame(versus, ["ndcg", "vs_F", "low", "high"]).T


EXERCISES += [
    Exercise(
        "13.3",
        investigation,
        hints=[
            "`str.findall`, `str.join('|')` and `str.get_dummies('|')` make a column per word.",
            "Score with `ndcgs(regression_scores(inner_X, features, penalty)[held], validation)`.",
        ],
        marking=[
            "Only the validation movies are used, and the year is out of the titles",
            "Differences carry paired intervals",
            "Explains that a column multiplied by c has its penalty divided by c squared",
        ],
        note="""
        Words alone score 0.056, only just above chance at 0.042. Joined to `F` they add a small
        but clear 0.007. A column multiplied by c needs a weight c times smaller, so its penalty
        is divided by c squared. Times 3, the gain is gone, and times 10 the score halves, to
        0.106: most words occur in two or three titles, and the regression memorises those
        movies. A feature's scale is a setting too. All this is one fold, with intervals over
        users, so a gain as small as 0.007 needs the other four before it is believed.
        """,
    )
]


def overtaking():
    from helpers import truncated_svd

    pool = np.random.default_rng(SEED).permutation(users)[:400]
    tested = users.difference(pool)
    targets = (utility_matrix(data.ratings).fillna(0) / 4) ** 2

    def one_fold(fold):
        ids = folds[fold]
        X_old = targets.drop(columns=ids)
        U, sigma, Vt = truncated_svd(X_old, n_factors=10)
        scale = np.sqrt(len(users))  # so that a user's factors are about 1 in size
        P = pd.DataFrame(U * scale, users)
        Q_content = F.loc[ids] @ ridge(F.loc[X_old.columns], Vt.T * sigma / scale, penalty=100)
        later = data.ratings[data.ratings.item.isin(ids) & data.ratings.user.isin(tested)]

        def after(visitors, Q_start):
            missed = targets.loc[visitors, ids] - P.loc[visitors] @ Q_start.T
            own = ridge(P.loc[visitors], missed, penalty=50).T
            return ndcgs(P.loc[tested] @ (Q_start + own).T, later).mean()

        content = ndcgs(P.loc[tested] @ Q_content.T, later).mean()
        rng = np.random.default_rng([SEED, fold])
        for size in [2, 5, 10, 50] * 4:
            visitors = rng.permutation(pool)[:size]
            yield {
                "visitors": size,
                "ratings a movie": (targets.loc[visitors, ids] > 0).sum().mean(),
                "content": content,
                "ratings alone": after(visitors, 0 * Q_content),
                "hybrid": after(visitors, Q_content),
            }

    pd.DataFrame([row for fold in range(5) for row in one_fold(fold)]).groupby("visitors").mean()


EXERCISES += [
    Exercise(
        "13.4",
        overtaking,
        hints=[
            "With `P = U * scale`, the old movies' vectors are `Vt.T * sigma / scale`.",
            "The own vectors are `ridge(P.loc[visitors], missed, 50).T`. Draw several audiences.",
        ],
        marking=[
            "No visitor is among the users who are tested",
            "Averages over the five folds, and over several draws of the visitors",
            "Says why so few ratings are enough, and why real life would be slower",
        ],
        note="""
        Less than one. Content alone scores about 0.25, as the regression did. Ratings alone are
        level with it at five visitors, and well ahead at ten, who leave only 0.6 ratings a movie.
        Those fall on the hits, which are just what content could not pick out. The hybrid leads
        both at every size, but by only about 0.01 at 50 visitors. Each visitor reveals every new
        movie that they ever rated, so real ratings would trickle in more slowly.
        """,
    )
]


def newcomers():
    from helpers import split_per_user

    ages = pd.get_dummies(pd.cut(data.users.age, [0, 19, 24, 34, 49, 99]), prefix="age")
    forms = ages.join(pd.get_dummies(data.users.gender))
    targets = (utility_matrix(data.ratings).fillna(0) / 4) ** 2
    to_find, revealed = split_per_user(data.ratings, n=5, seed=SEED)
    seen = utility_matrix(revealed).reindex(columns=targets.columns).notna()

    def one_turn(is_new):
        usual = targets[~is_new].mean()
        exam = to_find[to_find.user.isin(users[is_new])]
        popular = for_everyone(usual).mask(seen, -np.inf)[is_new]
        weights = ridge(forms[~is_new], targets[~is_new] - usual, penalty=100)
        lists = EASE().fit(data.ratings.drop(exam.index)).recommend(users[is_new])
        found = {
            "popular list": ndcgs(popular, exam),
            "age and gender": ndcgs(popular + forms[is_new].to_numpy() @ weights, exam),
            "five ratings": ranking_scores(lists, exam, liked=4).ndcg,
        }
        return pd.DataFrame(found)

    cold = pd.concat([one_turn(users % 5 == turn) for turn in range(5)])
    for name in ("age and gender", "five ratings"):
        print(f"{name}:", mean_interval(cold[name] - cold["popular list"]))
    lean = targets.groupby(data.users.gender).mean().T.eval("F - M").rename(movies.title)
    pd.DataFrame({"towards women": lean.nlargest(3).index, "towards men": lean.nsmallest(3).index})


EXERCISES += [
    Exercise(
        "13.5",
        newcomers,
        hints=[
            "`split_per_user(data.ratings, n=5)` picks five ratings. Score those movies `-np.inf`.",
            "`ridge(forms[~is_new], targets[~is_new] - usual, 100)` fits every movie at once.",
        ],
        marking=[
            "The newcomers' test ratings are out of every fit",
            "Both gains on the popular list carry paired intervals",
            "Weighs the gain against the cost to those who do not fit the stereotype",
        ],
        note="""
        Age and gender add 0.014 to the popular list, which is real but small. Five ratings add
        0.074. Gender moves women towards *Sense and Sensibility*, and men towards *Twelve
        Monkeys*. A woman who loves the second sees less of it, so rates less of it, and the next
        model is surer still. MovieLens recorded only two genders. For jobs, housing or credit,
        using such facts can be unlawful, and leaving the column out does not make a model fair,
        since ratings can give it away. Here the choice is easy: ask for five movies.
        """,
    )
]
