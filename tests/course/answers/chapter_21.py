"""Model-written answers to the exercises of chapter 21, as students might give them."""

import numpy as np
import pandas as pd
from scipy.special import log_softmax, softmax

from tests.chapters import functions_of

# This chapter's functions need PyTorch, so a student borrows from earlier ones.
unit = functions_of("13").unit
softmax_of_a_row = functions_of("15").softmax


def real_sums(token_vectors, lengths):
    is_real = np.arange(token_vectors.shape[1]) < lengths[:, None]
    return (token_vectors * is_real[:, :, None]).sum(axis=1)


def pool_with_a_mask(token_vectors, lengths):
    sums = real_sums(token_vectors, lengths)
    return sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-12)


def pool_with_a_loop(token_vectors, lengths):
    rows = []
    for text, length in zip(token_vectors, lengths, strict=True):
        mean = sum(text[:length]) / length
        rows.append(list(mean / (np.sqrt(mean @ mean) or 1)))
    return rows


def padding_taken_to_come_first(token_vectors, lengths):
    return pool_with_a_mask(token_vectors[:, ::-1], lengths)


def one_place_too_many(token_vectors, lengths):
    return pool_with_a_mask(token_vectors, lengths + 1)


def one_length_for_the_batch(token_vectors, lengths):
    means = real_sums(token_vectors, lengths) / lengths[:, None]
    return means / (np.linalg.norm(means) or 1)


def real_means(token_vectors, lengths):
    return real_sums(token_vectors, lengths) / lengths[:, None]


def pool_with_unit(token_vectors, lengths):
    return unit(pd.DataFrame(real_means(token_vectors, lengths)))


def as_the_chapter_encodes(token_vectors, lengths):
    means = real_means(token_vectors, lengths)
    return means / np.linalg.norm(means, axis=1, keepdims=True)


def padding_in_the_mean(token_vectors, lengths):
    return unit(pd.DataFrame(token_vectors.sum(axis=1) / lengths[:, None]))


def padding_in_the_mean_with_no_guard(token_vectors, lengths):
    means = token_vectors.mean(axis=1)
    return means / np.linalg.norm(means, axis=1, keepdims=True)


def tokens_scaled(token_vectors, lengths):
    texts = zip(token_vectors, lengths, strict=True)
    return np.array([unit(pd.DataFrame(text[:length])).mean() for text, length in texts])


def tokens_and_means_scaled(token_vectors, lengths):
    return unit(pd.DataFrame(tokens_scaled(token_vectors, lengths)))


def product_of_chances(logits, tokens, n_prompt):
    product = 1
    for place in range(n_prompt, len(tokens)):
        product *= softmax(logits[place - 1])[tokens[place]]
    return np.log(product)


def shifted_slices(logits, tokens, n_prompt):
    rows = log_softmax(logits[n_prompt - 1 : -1], axis=1)
    return float(np.take_along_axis(rows, tokens[n_prompt:, None], axis=1).sum())


def softmax_down_the_columns(logits, tokens, n_prompt):
    table = log_softmax(logits, axis=0)
    return sum(table[place - 1, tokens[place]] for place in range(n_prompt, len(tokens)))


def first_token_left_out(logits, tokens, n_prompt):
    return product_of_chances(logits, tokens, n_prompt + 1)


def likeliest_tokens_instead(logits, tokens, n_prompt):
    return log_softmax(logits[n_prompt - 1 : -1], axis=1).max(axis=1).sum()


def in_bits(logits, tokens, n_prompt):
    return shifted_slices(logits, tokens, n_prompt) / np.log(2)


def token_chances(logits, tokens, first, lag=1):
    places = range(first, len(tokens))
    return np.array([softmax_of_a_row(logits[place - lag])[tokens[place]] for place in places])


def row_by_row(logits, tokens, n_prompt):
    return np.log(token_chances(logits, tokens, n_prompt)).sum()


def own_row(logits, tokens, n_prompt):
    return np.log(token_chances(logits, tokens, n_prompt, lag=0)).sum()


def from_the_second_token(logits, tokens, n_prompt):
    return np.log(token_chances(logits, tokens, 1)).sum()


def from_the_first_token(logits, tokens, n_prompt):
    return np.log(token_chances(logits, tokens, 0)).sum()


def mean_of_the_tokens(logits, tokens, n_prompt):
    return np.log(token_chances(logits, tokens, n_prompt)).mean()


def logarithm_forgotten(logits, tokens, n_prompt):
    return token_chances(logits, tokens, n_prompt).prod()


def softmax_forgotten(logits, tokens, n_prompt):
    title = tokens[n_prompt:]
    return sum(row[token] for row, token in zip(logits[n_prompt - 1 : -1], title, strict=True))


def softmax_of_the_table(logits, tokens, n_prompt):
    return softmax_forgotten(np.log(softmax_of_a_row(logits)), tokens, n_prompt)


RIGHT = {
    "21.1": [pool_with_a_mask, pool_with_a_loop, pool_with_unit],
    "21.2": [product_of_chances, shifted_slices, row_by_row],
}
WRONG = {
    "21.1": [padding_taken_to_come_first, one_place_too_many, one_length_for_the_batch],
    "21.2": [softmax_down_the_columns, first_token_left_out, likeliest_tokens_instead, in_bits],
}
# Mistakes made with the chapter's own tools, and words from the message that each must get.
NAMED = {
    "21.1": {
        padding_in_the_mean: "padding is in your mean",
        padding_in_the_mean_with_no_guard: "padding is in your mean",
        real_means: "Those are the means",
        tokens_scaled: "not each token",
        tokens_and_means_scaled: "Scale only the mean",
        as_the_chapter_encodes: "Leave it as zeros",
        one_length_for_the_batch: "whole batch",
    },
    "21.2": {
        own_row: "one row late",
        from_the_second_token: "the prompt too",
        from_the_first_token: "Start at place n_prompt",
        mean_of_the_tokens: "their sum",
        softmax_forgotten: "not yet log-probabilities",
        logarithm_forgotten: "likelihood itself",
        softmax_of_the_table: "whole table",
        softmax_down_the_columns: "down the columns",
        first_token_left_out: "first token is missing",
    },
}
