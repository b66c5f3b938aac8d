"""The model of ALS, with every unknown averaged over its posterior by Gibbs sampling.

    z_ui ~ Normal(b_u + b_i + p_u·q_i, 1 / τ_u)    τ_u = an overall precision · a personal one
    user u's prior is centred on a shared vector + Σ_j M_uj β_j / √n_u, with the precision τ₀

Given the items, a user's vector is normal around the ALS peak, with the precision τ₀ I + τ_u AᵀA.
So a *sweep*, chapter 11's round, is ALS with noise, between draws of τ_u and of the prior's centre,
β and τ₀. A prediction is the mean over the sweeps that are kept.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd

from helpers.compute.products import squared_errors
from helpers.compute.progress import rounds
from helpers.data.interactions import Interactions
from helpers.data.matrix import entry_rows
from helpers.data.queries import Queries
from helpers.models.als import first_vectors, in_stars, solve_side
from helpers.models.asking import locate_pairs
from helpers.models.base import RatingModel
from helpers.models.factors import FactorModel
from helpers.models.posterior import Posterior, Sample
from helpers.models.prior import Prior, draw_precision
from helpers.models.settings import Count, Fraction, Seed, check_setting, factor_count


@dataclass(kw_only=True, eq=False)
class BayesianMF(FactorModel, RatingModel):
    """μ + b_u + b_i + p_u·q_i, averaged over samples. It learns its own regularisation.

    `user_factors_` and `item_factors_` are the samples' mean. A rotation changes no prediction, so
    samples drift round: each is turned back to match the last before they are averaged.

    Args:
        n_factors: The length of p and q. `None` takes 10, or as many as the matrix has.
        n_sweeps: How often everything is redrawn. The first tenth are thrown away, and up to 100
            of the rest, evenly spaced, are kept.
        use_rated_set: Let the prior use which items a user rated, and which users rated an item.
        seed: For the sampler.
    """

    n_factors: Count | None = None
    n_sweeps: Count = 200
    use_rated_set: bool = True
    seed: Seed = 0

    def sweeps(self, data: Interactions, k: int) -> Iterator[Sample]:
        """The Gibbs sampler: draw each unknown in turn, given all the others."""
        rng, counts = np.random.default_rng(self.seed), data.user_counts
        Z = data.standardised(data.R)
        ZT = Z.T.tocsr()
        z_users, zt_users = entry_rows(Z), ZT.indices  # each rating's user, in the two orders
        # Rows (b_u, p_u) and (b_i, q_i). They start large: the prior would keep tiny factors tiny.
        users, items = first_vectors(self, k, 0.3, rng)
        # Without `use_rated_set`, the priors have no β.
        user_prior, item_prior = (Prior(X, k + 1, self.use_rated_set, rng) for X in (Z, ZT))
        personal = np.ones(len(users))

        for _ in rounds(self.n_sweeps, "BayesianMF"):
            # Draw each near (count + strength) / (squares + strength · guess): see appendix C.
            squares = squared_errors(Z, users, items)  # one sum for each user
            overall = draw_precision(personal @ squares, Z.nnz, rng, guess=1, strength=1)
            personal = draw_precision(overall * squares, counts, rng, guess=1, strength=20)
            tau = overall * personal

            # Draw the items' prior, given their vectors (appendix D). Then draw each vector:
            #   Λ = τ₀ I + Aᵀ τ A,   x = solve(Λ, Aᵀ τ y + τ₀ centre),   shaken by ε (appendix B)
            centre, tau_0 = item_prior.redraw(items, rng)
            eps, w = rng.standard_normal(items.shape, np.float32), tau.take(zt_users)
            items = solve_side(ZT, users, weights=w, ridge=tau_0, prior=centre, noise=eps)

            # The same for the users.
            centre, tau_0 = user_prior.redraw(users, rng)
            eps, w = rng.standard_normal(users.shape, np.float32), tau.take(z_users)
            users = solve_side(Z, items, weights=w, ridge=tau_0, prior=centre, noise=eps)
            yield Sample(users, items, tau, user_prior)

    def learn(self, data: Interactions) -> None:
        k = factor_count(self.n_factors, 10, data.R.shape)
        # Posterior runs the sweeps, and keeps some of their samples.
        self.posterior_ = Posterior(self.sweeps(data, k), self.n_sweeps, data.R.shape, k)
        self.spread_, self.noise_variances_ = data.spread, self.posterior_.noise_variances
        users, items = self.posterior_.aligned_means()
        self.keep(in_stars(users, data), in_stars(items, data), data.mean)

    def score_items(self, queries: Queries) -> np.ndarray:
        """The mean of the samples' scores, taken from the units of z back to stars."""
        if queries.known:
            users = self.posterior_.users[queries.rows]
        else:
            users = self.posterior_.newcomers(self.data_.standardised(queries.R))
        return self.mean_ + self.spread_ * self.posterior_.mean_scores(users)

    def score_pairs(self, queries: Queries, items: np.ndarray) -> np.ndarray:
        z, _ = self.posterior_.moments(queries.rows, items)  # the samples' mean and variance
        return self.mean_ + self.spread_ * z

    def predict_interval(self, pairs: pd.DataFrame, *, coverage: float = 0.9) -> pd.DataFrame:
        """For each pair, the `prediction`, and `lower` and `upper` bounds on the rating itself.

        The bounds come from a normal distribution, whose standard deviation `sd` combines the
        spread of the samples with the user's noise. They are clipped to the training scale. An
        unknown user or item gets the spread of all training ratings.
        """
        check_setting("coverage", coverage, Fraction)
        self._fitted()
        queries, items = locate_pairs(self.data_, pairs)
        known = (queries.rows >= 0) & (items >= 0)
        variances = np.ones(len(items))
        _, among_samples = self.posterior_.moments(queries.rows[known], items[known])
        variances[known] = among_samples + self.noise_variances_[queries.rows[known]]
        scores, sd = self.ask_pairs(queries, items), self.spread_ * np.sqrt(variances)
        reach = sd * NormalDist().inv_cdf((1 + coverage) / 2)
        columns = {"prediction": scores, "lower": scores - reach, "upper": scores + reach}
        clipped = {name: self.clip(values) for name, values in columns.items()}
        return pd.DataFrame({**clipped, "sd": sd}, index=pairs.index)
