from functools import partial
from typing import Annotated, Literal, TypeAlias, get_args

from msgspec import Meta

from quizgen.answers import LETTERS
from quizgen.core.rng import Rng
from quizgen.core.schema import Model
from quizgen.solver.problem import BaseOptions, Problem
from quizgen.solver.work import Work

Kind: TypeAlias = Literal["number", "yes-or-no", "class"]
Sizes: TypeAlias = Annotated[tuple[Annotated[int, Meta(ge=1, le=8)], ...], Meta(min_length=2, max_length=6)]
KINDS: tuple[Kind, ...] = get_args(Kind)
LOSSES = ("mean_squared_error", "binary_crossentropy", "categorical_crossentropy")  # by kind
SETTINGS = ("school", "animals", "music", "food", "sport")


class Given(Model, frozen=True):
    layers: Sizes  # the inputs, then the nodes of each Dense layer
    drawings: Annotated[tuple[Sizes, ...], Meta(max_length=6)] = ()  # to choose among; without them, none is asked
    task: Kind | None = None  # what another network predicts
    classes: Annotated[int, Meta(ge=3, le=1000)] = 3
    setting: str = ""

    def __post_init__(self) -> None:
        if self.drawings and not (self.layers in self.drawings and 1 < len(self.drawings) == len(set(self.drawings))):
            raise ValueError("'drawings' must list two or more different networks, and 'layers' must be one of them")
        if not (self.drawings or self.task):
            raise ValueError("there is nothing to ask. Add 'drawings' to choose among, or a 'task'")


class KerasNetwork(Problem[Given, BaseOptions]):
    """Match Keras code to a drawn network, then choose the output layer and the loss for a task."""

    name = "keras-network"
    title = "A network in Keras"

    def draw(self, rng: Rng, o: BaseOptions) -> Given:
        """Two networks, each also backwards. Any of the four is as likely to be the one, so none stands out."""
        first, last = rng.sample(range(2, 6), 2)
        hidden = [rng.integer(2, 5) for _ in range(o.by_difficulty(1, 2, 3))]
        other, place = hidden.copy(), rng.below(len(hidden))
        other[place] = rng.pick([size for size in range(2, 6) if size != hidden[place]])
        forwards = [(first, *middle, last) for middle in (hidden, other)]
        drawings = rng.shuffled([*forwards, *(sizes[::-1] for sizes in forwards)])
        return Given(rng.pick(drawings), drawings, rng.pick(KINDS), rng.integer(3, 8), rng.pick(SETTINGS))

    def solve(self, g: Given, o: BaseOptions, work: Work) -> None:
        if g.drawings:
            known = {
                "read-backwards": [sizes == g.layers[::-1] != g.layers for sizes in g.drawings],
                "hidden-miscounted": [sizes != g.layers and _ends(sizes) == _ends(g.layers) for sizes in g.drawings],
            }
            mistakes = {name: partial(fits.index, True) for name, fits in known.items() if any(fits)}
            names = [f"Network {letter}" for letter in LETTERS[: len(g.drawings)]]
            work.choose("network", names, g.drawings.index(g.layers), mistakes=mistakes)
        if g.task:
            layers = ("Dense(1)", 'Dense(1, activation="sigmoid")', f'Dense({g.classes}, activation="softmax")')
            right = KINDS.index(g.task)
            mistakes = {f"layer-for-{kind}": partial(KINDS.index, kind) for kind in KINDS if kind != g.task}
            work.choose("output_layer", layers, right, mistakes=mistakes)
            mistakes = {f"loss-for-{kind}": partial(KINDS.index, kind) for kind in KINDS if kind != g.task}
            work.choose("loss", LOSSES, right, mistakes=mistakes)  # not carried, or the same letter twice would score
            work.show(layer=layers[right], loss_name=LOSSES[right])


def _ends(sizes: Sizes) -> tuple[int, int, int]:
    return sizes[0], len(sizes), sizes[-1]
