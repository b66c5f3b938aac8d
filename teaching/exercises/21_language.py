"""The exercises of chapter 21."""

import numpy as np
import pandas as pd
from scipy.special import log_softmax

from helpers.course import Exercise
from helpers.course.drawing import normal

EXERCISES = []


def pool(token_vectors, lengths):
    means = np.array([text[:length].mean(axis=0) for text, length in zip(token_vectors, lengths)])
    sizes = np.linalg.norm(means, axis=1, keepdims=True)
    return means / np.where(sizes > 0, sizes, 1)


def pool_inputs(rng):
    texts, places, numbers = rng.integers(1, 4), rng.integers(2, 5), rng.integers(2, 4)
    token_vectors = rng.integers(-3, 4, (texts, places, numbers)).astype(float)
    lengths = rng.integers(1, places + 1, texts)
    if rng.random() < 0.25:  # two tokens that cancel
        token_vectors[0, 1] = 0 - token_vectors[0, 0]
        lengths[0] = 2
    return token_vectors, lengths


def plain_means(token_vectors, lengths):
    return np.array([text[:length].mean(axis=0) for text, length in zip(token_vectors, lengths)])


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)


def zeros_become_nan(token_vectors, lengths):
    pooled = pool(token_vectors, lengths)
    return np.where(pooled.any(axis=1, keepdims=True), pooled, np.nan)


def padded_with_no_guard(token_vectors, lengths):
    means = token_vectors.mean(axis=1)
    return means / np.linalg.norm(means, axis=1, keepdims=True)


def scaled_as_one(token_vectors, lengths):
    means = plain_means(token_vectors, lengths)
    return means / (np.linalg.norm(means) or 1)


EXERCISES += [
    Exercise(
        "21.1",
        pool,
        pool_inputs,
        mistakes={
            "The padding is in your mean. Use only the first `length` places of each text.": (
                lambda token_vectors, lengths: unit(token_vectors.mean(axis=1))
            ),
            "Those are the means. Now scale each one to length 1.": plain_means,
            "Scale after taking the mean, and not each token before it.": (
                lambda token_vectors, lengths: plain_means(unit(token_vectors), lengths)
            ),
            "A mean of all zeros has no length to divide by. Leave it as zeros.": zeros_become_nan,
            "The padding is in your mean. Leave it out, and let a mean of zeros stay zeros.": (
                padded_with_no_guard
            ),
            "You scaled the tokens too, so they all count alike. Scale only the mean.": (
                lambda token_vectors, lengths: pool(unit(token_vectors), lengths)
            ),
            "You divided by one length for the whole batch. Give np.linalg.norm an axis.": (
                scaled_as_one
            ),
        },
        hints=[
            "Take one text at a time: text[:length] has a row for each of its real tokens.",
            "np.linalg.norm(means, axis=1, keepdims=True) gives the lengths. Replace a 0 by 1.",
        ],
    )
]


def title_log_likelihood(logits, tokens, n_prompt):
    log_chances = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
    places = np.arange(n_prompt, len(tokens))
    return log_chances[places - 1, tokens[places]].sum()


def title_log_likelihood_inputs(rng):
    n_prompt, n_title, n_known = rng.integers(1, 4), rng.integers(1, 4), rng.integers(2, 5)
    tokens = rng.integers(n_known, size=n_prompt + n_title)
    return normal(rng, len(tokens), n_known), tokens, int(n_prompt)


def raw_logits(logits, tokens, n_prompt):
    places = np.arange(n_prompt, len(tokens))
    return logits[places - 1, tokens[places]].sum()


EXERCISES += [
    Exercise(
        "21.2",
        title_log_likelihood,
        title_log_likelihood_inputs,
        mistakes={
            "You are one row late. The token at place t is predicted by row t - 1.": (
                lambda logits, tokens, n_prompt: title_log_likelihood(
                    np.roll(logits, -1, axis=0), tokens, n_prompt
                )
            ),
            "You have scored the prompt too. Count only the title's tokens.": (
                lambda logits, tokens, n_prompt: title_log_likelihood(logits, tokens, 1)
            ),
            "That is the mean over the title's tokens. The log-likelihood is their sum.": (
                lambda logits, tokens, n_prompt: (
                    title_log_likelihood(logits, tokens, n_prompt) / (len(tokens) - n_prompt)
                )
            ),
            "Logits are not yet log-probabilities. Take each row's softmax first.": raw_logits,
            "That is the likelihood itself. Return its logarithm.": (
                lambda logits, tokens, n_prompt: np.exp(
                    title_log_likelihood(logits, tokens, n_prompt)
                )
            ),
            "You have scored every token, the first by the last row. Start at place n_prompt.": (
                lambda logits, tokens, n_prompt: title_log_likelihood(logits, tokens, 0)
            ),
            "The title's first token is missing. The prompt's last row predicts it.": (
                lambda logits, tokens, n_prompt: title_log_likelihood(logits, tokens, n_prompt + 1)
            ),
            "Your chances add up to 1 over the whole table. Take a softmax of each row.": (
                lambda logits, tokens, n_prompt: raw_logits(log_softmax(logits), tokens, n_prompt)
            ),
            "Your softmax runs down the columns. Take it along each row, with axis=1.": (
                lambda logits, tokens, n_prompt: raw_logits(
                    log_softmax(logits, axis=0), tokens, n_prompt
                )
            ),
        },
        hints=[
            "The logarithm of a row's softmax is row - np.log(np.exp(row).sum()).",
            "For each place t from n_prompt on, take the entry [t - 1, tokens[t]], and add up.",
        ],
    )
]


def investigation():
    rng = np.random.default_rng(SEED)
    found = {}
    for size in (10, 30, 100, 300):
        found[size] = []
        for _ in range(8):
            people = rng.choice(on_shelf.user.unique(), size, replace=False)
            table = ease_table(on_shelf[on_shelf.user.isin(people)])
            found[size].append(judge(less_prior(table)).mean())
    print(repaired.mean().round(2).to_string())
    pd.DataFrame(found).agg(["mean", "min", "max"]).round(2)


EXERCISES += [
    Exercise(
        "21.3",
        investigation,
        hints=[
            "Draw from `on_shelf.user.unique()`, and keep those people's rows with `isin`.",
            "`judge(less_prior(ease_table(rows))).mean()` is one draw's score. The pretrained "
            "models' scores are in `repaired.mean()`.",
        ],
        marking=[
            "Only the table is fitted on fewer users: the histories and the test stay the same",
            "Each size has several draws, and their spread is shown",
            "Gives a rough crossing for each model, and says that it rests on one shelf",
        ],
        note="""
        Very few. With 10 users EASE already wins about 58% of the duels, ahead of the small
        language model. With about 30 it draws level with the encoder, and with 100 it is ahead.
        The draws of a small size differ by as much as 0.08, and another shelf moves the crossing.
        On the first day the encoder is the one to use, since it needs no ratings. But these are
        well-known movies and generous raters: an obscure movie would wait far longer for as many
        ratings, and the encoder would have read less about it.
        """,
    )
]
