"""Things to try in a live notebook. A static figure or table beside each makes the same point."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from html import escape
from typing import Any

import ipywidgets
import numpy as np
import pandas as pd

from helpers.data.titles import search_titles, with_titles
from helpers.evaluation.metrics import rmse
from helpers.models.base import Model
from helpers.models.baseline import Baseline
from helpers.models.biased_svd import BiasedSVD
from helpers.models.factors import FactorModel
from helpers.models.knn import UserKNN
from helpers.plots.labels import label_points
from helpers.plots.saving import png
from helpers.plots.style import BLUE, RED

NEAREST = 8
NOT_RUNNING = "For the controls, run the cells above and then this one."
LOOK = {"style": {"description_width": "9em"}, "layout": {"width": "95%", "max_width": "32em"}}


class Panel(ipywidgets.VBox):
    """Controls above a `result`, which `respond` rewrites from their values on every change."""

    def __init__(self, controls: dict[str, Any], respond: Callable[..., str], *more: Any) -> None:
        self.controls = controls
        self.result = ipywidgets.HTML()
        super().__init__([*controls.values(), *more, self.result])

        def update(_: Any = None) -> None:
            self.result.value = respond(*(control.value for control in controls.values()))

        for control in controls.values():
            control.observe(update, names="value")
        update()

    def __repr__(self) -> str:
        return NOT_RUNNING


def slider(label: str, options: Any, value: Any) -> ipywidgets.SelectionSlider:
    """The value is in the label, since a slider's own readout can be typed in, to no effect."""
    slider = ipywidgets.SelectionSlider(options=list(options), value=value, readout=False, **LOOK)
    ipywidgets.dlink((slider, "value"), (slider, "description"), lambda now: f"{label}: {now}")
    return slider


def _table(table: pd.DataFrame, movies: pd.DataFrame) -> str:
    shown = with_titles(table, movies).drop(columns="item")
    if "genres" in shown:  # so that they can wrap in a narrow window
        shown["genres"] = shown["genres"].map(lambda genres: str(genres).replace("|", ", "))
    html = shown.to_html(index=False, border=0, float_format="{:.2f}".format)
    return f'<div class="jp-RenderedHTMLCommon" style="overflow-x: auto">{html}</div>'


def neighbourhood_widget(train: pd.DataFrame, validation: pd.DataFrame) -> Panel:
    """The validation error of mean-centred Pearson user CF, by threshold and neighbourhood size."""
    baseline = rmse(validation["rating"], Baseline().fit(train).predict(validation))

    plain: dict[str, Any] = {"center": "mean", "shrinkage": None, "damping": 0}

    @lru_cache(maxsize=1)
    def fitted(threshold: int) -> UserKNN:
        return UserKNN(similarity="pearson", corated_threshold=threshold, **plain).fit(train)

    @cache
    def respond(threshold: int, size: int) -> str:
        model = fitted(threshold).with_settings(n_neighbors=size)
        error = rmse(validation["rating"], model.predict(validation))
        return f"Validation RMSE <b>{error:.3f}</b>, against {baseline:.3f} for the baseline."

    controls = {
        "threshold": slider("Threshold T", [1, 2, 5, 10, 25, 50, 100, 200], 1),
        "size": slider("Neighbours", [1, 2, 5, 10, 20, 40, 80, 160], 5),
    }
    return Panel(controls, respond)


def factors_widget(ratings: pd.DataFrame, movies: pd.DataFrame, *, user: Any = 1) -> Panel:
    """One user's top five from `BiasedSVD`, for 1 to 100 factors."""
    most = min(100, ratings["user"].nunique(), ratings["item"].nunique())
    model = BiasedSVD(n_factors=most).fit(ratings)
    unrated = model.recommend([user], n=len(model.item_factors_)).sort_values("item")
    stages = np.array(list(model.staged_scores(unrated)))

    def respond(k: int) -> str:
        top = unrated.assign(score=stages[k - 1]).nlargest(5, "score").drop(columns="user")
        return _table(top.assign(rank=range(1, len(top) + 1)), movies)

    return Panel({"k": slider("Factors k", range(1, most + 1), 1)}, respond)


def _map_around(points: pd.DataFrame, item: Any, near: pd.DataFrame) -> bytes:
    """A picture of the map, zoomed in on one item and its numbered neighbours."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 4))
    figure.set_layout_engine("none")  # fixed margins draw in half the time
    ax = figure.add_axes((0.12, 0.13, 0.86, 0.85), xlabel="Factor 1", ylabel="Factor 2")
    shown = points.loc[[item, *near["item"]]].to_numpy()
    ax.plot(*shown[1:].T, "o", color=BLUE)
    ax.plot(*shown[0], "D", color=RED)
    ax.margins(0.4)
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())  # so that the others do not widen it
    ax.plot(*points.to_numpy().T, ".", color="0.8", markersize=3, zorder=1)
    label_points(ax, shown[:, 0], shown[:, 1], ["", *near["rank"]])
    return png(figure, dpi=90)


def map_widget(model: FactorModel, movies: pd.DataFrame, *, title: str = "Toy Story") -> Panel:
    """Search for a title, and see its nearest neighbours on the map of the first two factors."""
    points = model.item_factors_[[1, 2]]
    by_fame = pd.Series(model.data_.item_counts, points.index).sort_values(ascending=False)
    known = with_titles(by_fame.index.to_frame(), movies)
    image = ipywidgets.Image(format="png", layout={"max_width": "min(40em, 95%)"})

    def respond(text: str) -> str:
        found_ids, close_ids = search_titles(text, known)
        found = known["title"][found_ids]
        close = known["title"][close_ids]
        alternatives = found.iloc[1:] if len(found) > 1 else close
        offers = escape("; ".join(alternatives.iloc[:NEAREST]))
        others = f"Or try: {offers}.<br>" if offers else ""
        image.layout.display = "none" if found.empty else None
        if found.empty:
            return f"No title has the words “{escape(text)}”. {others}"
        near = model.similar_items(found.index[0], n=NEAREST)
        near.insert(0, "rank", range(1, len(near) + 1))
        image.value = _map_around(points, found.index[0], near)
        heading = f"{others}Nearest to <b>{escape(found.iloc[0])}</b> (the diamond):"
        return heading + _table(near, movies)

    search = ipywidgets.Text(
        title, description="Title, then Enter", continuous_update=False, **LOOK
    )
    return Panel({"title": search}, respond, image)


def rating_widget(
    model: Model | Mapping[str, Model], movies: pd.DataFrame, *, start: Mapping[Any, int | None]
) -> Panel:
    """Rate the movies in `start`, a dict of id to stars or None, and get your own top five.

    Given several models by name, it lets you switch between them, and keeps your ratings.
    """
    models = model if isinstance(model, Mapping) else {type(model).__name__: model}
    titles = with_titles(pd.DataFrame({"item": list(start)}), movies)["title"]
    stars = [("not seen", 0), *(("★" * count, count) for count in range(1, 6))]
    look = LOOK | {"style": {"description_width": "65%"}}
    controls = {"model": ipywidgets.Dropdown(description="Model", options=list(models), **look)}
    for (item, value), title in zip(start.items(), titles, strict=True):
        controls[str(item)] = ipywidgets.Dropdown(
            description=title, options=stars, value=value or 0, **look
        )

    def respond(name: str, *values: int) -> str:
        given = {item: value for item, value in zip(start, values, strict=True) if value}
        preset = sum(start[item] == value for item, value in given.items())
        heading = f"From {len(given)} rating(s)"
        if preset:
            heading += f", {preset} of them as preset"
        return f"{heading}:" + _table(models[name].recommend_for(given, n=5), movies)

    return Panel(controls, respond)
