"""Self-attention over a history (after Kang and McAuley, 2018), trained to name the next item.

X has a row for each of the last few events: its item's vector. Each place looks back at the others:

    A = softmax(X W_q (X W_k)ᵀ / √k + distance bias + causal mask)
    H = X + A X W_v        H += network(H)        score of item i after place t = H_t · q_i

The mask is −∞ wherever a place would see a later one, and the bias is a learned number for each
distance back. Each of the two steps reads its input through a layer norm.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from helpers.data.interactions import Interactions
from helpers.data.queries import Queries
from helpers.models.base import RankingModel
from helpers.models.neural.training import in_batch_logits, train
from helpers.models.settings import Count, Fraction, NonNegative, Positive, Seed

BATCH = 32  # windows
MOST_EVENTS = 15_000_000  # beyond these, twelve epochs take hours


class Attention(nn.Module):
    def __init__(self, n_items: int, k: int, window: int, dropout: float) -> None:
        super().__init__()
        self.items, self.dropout = nn.Embedding(n_items, k), dropout
        nn.init.normal_(self.items.weight, std=0.05)
        self.qkv = nn.Sequential(nn.LayerNorm(k), nn.Linear(k, 3 * k))
        self.network = nn.Sequential(nn.LayerNorm(k), nn.Linear(k, k), nn.ReLU(), nn.Linear(k, k))
        self.distance_bias = nn.Parameter(-torch.arange(1.0, window + 1).log())
        self.norm = nn.LayerNorm(k)

    def mask(self, length: int) -> Tensor:
        """The distance bias and the causal mask, with a row for each place that looks."""
        back = torch.arange(length)[:, None] - torch.arange(length)
        return self.distance_bias[back.abs()].masked_fill(back < 0, -torch.inf)

    def drop(self, X: Tensor) -> Tensor:
        return X * (torch.rand_like(X) > self.dropout) / (1 - self.dropout) if self.training else X

    def forward(self, windows: Tensor) -> Tensor:
        """H for each window of item numbers. Padding goes at the end, where the mask hides it."""
        X = self.drop(self.items(windows))
        query, key, value = self.qkv(X).chunk(3, dim=-1)
        A = (query @ key.mT / X.shape[-1] ** 0.5 + self.mask(windows.shape[1])).softmax(dim=-1)
        H = X + self.drop(A @ value)
        return self.norm(H + self.drop(self.network(H)))


def windows(items: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> tuple[Tensor, Tensor]:
    """items[start:stop] in each row, padded to one length, and which places are real."""
    places = starts[:, None] + np.arange((stops - starts).max())
    return torch.tensor(items.take(places, mode="clip")), torch.tensor(places < stops[:, None])


@dataclass(kw_only=True, eq=False)
class SASRec(RankingModel):
    """A one-layer transformer that predicts the next item from those before it, whatever the stars.

    Args:
        n_dimensions: The length k of an item's vector.
        window: How many of the latest events it reads.
        dropout: The share of values zeroed at random in training.
        n_epochs: Passes over the events. `None` takes 12, and refuses over 15 million events.
        learning_rate: Adam's first step size. It falls evenly towards zero.
        weight_decay: Each step shrinks every weight by this times the step size.
        seed: For the starting weights, the windows and the dropout.
    """

    n_dimensions: Count = 64
    window: Count = 30
    dropout: Fraction = 0.2
    n_epochs: Count | None = None
    learning_rate: Positive = 0.01
    weight_decay: NonNegative = 0.1
    seed: Seed = 0

    collaborative = True
    architecture = Attention  # a subclass may put another in its place

    def learn(self, data: Interactions) -> None:
        if self.n_epochs is None and data.event_starts[-1] > MOST_EVENTS:
            raise ValueError(
                f"Twelve epochs over {data.event_starts[-1]:,} events would take hours. "
                "Fit on a sample of the users, or give n_epochs= to go ahead."
            )
        items, rows = data.events["column"].to_numpy(), data.events["row"].to_numpy()
        first, end = data.event_starts[rows], data.event_starts[rows + 1]
        log_q = torch.tensor(np.log(np.bincount(items) / len(items)), dtype=torch.float32)
        at = np.arange(len(items))

        def losses(network: Any, rng: np.random.Generator) -> Iterator[Tensor]:
            # Cut the histories into windows, at other places in each epoch.
            cuts = ((at + rng.integers(self.window)) % self.window == 0) | (at == first)
            starts = at[cuts]
            stops = np.minimum(np.append(starts[1:], len(at)) + 1, end[starts])
            useful = rng.permutation(np.flatnonzero(stops - starts > 1))
            for batch in np.array_split(useful, max(8, len(useful) // BATCH)):
                if len(batch):
                    seen, real = windows(items, starts[batch], stops[batch])
                    H, following = network(seen[:, :-1])[real[:, 1:]], seen[:, 1:][real[:, 1:]]
                    yield nn.functional.cross_entropy(
                        *in_batch_logits(H, network.items, following, log_q)
                    )

        self.network_ = train(
            lambda: self.architecture(
                len(data.items), self.n_dimensions, self.window, self.dropout
            ),
            losses,
            n_epochs=self.n_epochs or 12,
            learning_rate=self.learning_rate,
            weight_decay=self.weight_decay,
            seed=self.seed,
            label="SASRec",
        )

    def score_items(self, queries: Queries) -> np.ndarray:
        events = queries.events
        counts = np.bincount(events["row"], minlength=len(queries))
        stops, lengths = counts.cumsum(), np.minimum(counts, self.window)
        seen, _ = windows(events["column"].to_numpy(), stops - lengths, stops)
        last = self.network_(seen)[np.arange(len(queries)), lengths - 1]
        return (last @ self.network_.items.weight.T).numpy()
